"""A tournament's details, its K and its entrants."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ladder.actions.naming import NewName, Who
from ladder.kinds.checks import HIGHEST_K
from ladder.models import Ladder
from laureate.web.forms import DayInput
from laureate.web.pickers import PlayerField
from players.lookup import AmbiguousName, UnknownName, match_names
from players.spelling import LONGEST_NAME as LONGEST_PLAYER_NAME
from tournaments.actions import LONGEST_NAME
from tournaments.formats import FORMATS
from tournaments.formats.base import Format
from tournaments.models import MOST_ENTRIES, MOST_ROUNDS

MOST_NAMES_QUERIED = 20


class KForm(forms.Form):
    k = forms.FloatField(
        label=_("K"),
        initial=1,
        min_value=0,
        max_value=HIGHEST_K,
        help_text=_("Multiplies every rating change. Usually 0.5 to 2, and 0 means unrated."),
    )


class DetailsForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)
    starts_on = forms.DateField(label=_("First day"), widget=DayInput)
    ends_on = forms.DateField(
        label=_("Last day"), widget=DayInput, required=False, help_text=_("Empty for one day.")
    )
    format = forms.ChoiceField(
        label=_("Pairing"),
        widget=forms.RadioSelect,
        initial=Format.key,
        choices=[(key, each.summary) for key, each in FORMATS.items()],
    )
    rounds = forms.IntegerField(
        label=_("Rounds"),
        required=False,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text=_("Empty to decide as you go."),
    )
    signup_open = forms.BooleanField(label=_("Players may sign themselves up"), required=False)

    def __init__(self, ladder: Ladder, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not ladder.kind.two_player:
            del self.fields["format"]

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        return values | {"ends_on": values.get("ends_on") or values.get("starts_on")}


class NewTournamentForm(DetailsForm):
    k = KForm.base_fields["k"]


class EntrantForm(forms.Form):
    player = PlayerField(label=_("Add a player"), may_create=True)


class EntrantListForm(forms.Form):
    names = forms.CharField(
        label=_("Names, one to a line"),
        widget=forms.Textarea({"rows": 8}),
        max_length=MOST_ENTRIES * 2 * LONGEST_PLAYER_NAME,
    )
    create = forms.BooleanField(label=_("Add unknown names as new players"), required=False)

    def clean_names(self) -> list[str]:
        lines: list[str] = self.cleaned_data["names"].splitlines()
        names = list(dict.fromkeys(filter(None, map(str.strip, lines))))
        if len(names) > MOST_ENTRIES:
            raise forms.ValidationError(_("A tournament takes at most %d entries.") % MOST_ENTRIES)
        return names

    def clean(self) -> None:
        doubtful = [
            (text, names)
            for text, names in match_names(self.cleaned_data.get("names", [])).items()
            if len(names) > 1 or not (names or self.cleaned_data["create"])
        ]
        for text, names in doubtful[:MOST_NAMES_QUERIED]:
            doubt = AmbiguousName(text, names) if names else UnknownName(text)
            self.add_error("names", doubt.message)

    def entrants(self) -> list[Who]:
        return [NewName(text) for text in self.cleaned_data["names"]]
