from copy import copy
from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ladder.models import Ladder
from matchmaking.matches import duelling_ladders
from matchmaking.models import LONGEST_OBJECTION, Match, Report
from players.forms import LocalTimeField
from players.models import Player
from players.pickers import PlayerField


class InvitationForm(forms.Form):
    opponent = PlayerField(label=gettext_lazy("Opponent"))
    ladder = forms.ModelChoiceField(
        Ladder.objects.none(), label=gettext_lazy("Ladder"), widget=forms.RadioSelect
    )
    rated = forms.BooleanField(
        label=gettext_lazy("Rated"),
        required=False,
        help_text=gettext_lazy("An unrated game goes into your rivalry, but moves no rating."),
    )

    def __init__(self, *args: Any, opponent: Player | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if opponent:
            del self.fields["opponent"]
        self.ladders = duelling_ladders()
        field: Any = self.fields["ladder"]
        field.queryset = Ladder.objects.filter(pk__in=[ladder.pk for ladder in self.ladders])
        asked = [ladder for ladder in self.ladders if ladder.slug == self.initial.get("ladder")]
        self.initial["ladder"] = next(iter(asked or self.ladders), None)


class ResultForm(forms.Form):
    """The result of a match, in the words of one side, or of an organiser if `side` is 0."""

    outcome = forms.ChoiceField(label=gettext_lazy("Result"), widget=forms.RadioSelect)
    gammon = forms.BooleanField(label=gettext_lazy("It was a gammon"), required=False)
    first = forms.TypedChoiceField(
        label=gettext_lazy("Who moved first?"), coerce=int, required=False
    )
    score1 = forms.FloatField(required=False)
    score2 = forms.FloatField(required=False)
    brilliancy1 = forms.FloatField(required=False, min_value=0, max_value=100)
    brilliancy2 = forms.FloatField(required=False, min_value=0, max_value=100)
    played_at = LocalTimeField(
        label=gettext_lazy("When did it end?"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        help_text=gettext_lazy("Leave this empty if it was just now."),
    )

    def __init__(self, *args: Any, match: Match, side: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.match, self.side = match, side
        self.sides = (2, 1) if side == 2 else (1, 2)
        self._word_fields()
        for name in ("gammon", "brilliancy1", "brilliancy2"):
            if name.rstrip("12") not in match.ladder.system.fields:
                del self.fields[name]
        if earlier := getattr(match, "report", None):
            self.initial.update({name: getattr(earlier, name) for name in self.fields})

    def _word_fields(self) -> None:
        fields: dict[str, Any] = self.fields
        outcomes, starters = [], [(0, _("Not sure"))]
        for side in self.sides:
            if side == self.side:
                words = [_("I won"), _("I did"), _("My score"), _("My brilliancy, %")]
            else:
                name = str(self.match.players[side - 1]) if self.match.pk else _("My opponent")
                words = [_("%s won") % name, name, _("%s’s score") % name]
                words.append(_("%s’s brilliancy, %%") % name)
            won, started, fields[f"score{side}"].label, fields[f"brilliancy{side}"].label = words
            outcomes.append((f"side{side}", won))
            starters.append((side, started))
        fields["outcome"].choices = [*outcomes, ("draw", _("Draw"))]
        fields["first"].choices = starters

    def figures(self) -> list[list[forms.BoundField]]:
        """Scores and brilliancies in rows, with one's own first."""
        kinds = (kind for kind in ("score", "brilliancy") if f"{kind}1" in self.fields)
        return [[self[f"{kind}{side}"] for side in self.sides] for kind in kinds]

    def clean_first(self) -> int:
        return self.cleaned_data["first"] or 0

    def clean_played_at(self) -> datetime:
        typed: datetime | None = self.cleaned_data["played_at"]
        # The box has no seconds, so these times come back from it a little early.
        for exact in filter(None, [self.initial.get("played_at"), self.match.agreed_at]):
            if typed == timezone.localtime(exact).replace(second=0, microsecond=0):
                typed = exact
        return typed or timezone.now()

    def as_report(self) -> Report:
        values = {k: v for k, v in self.cleaned_data.items() if k in ResultForm.base_fields}
        report = Report(side=self.side, **values)
        # A report's match points back at it, and a refused report must not show on the page.
        report.match = copy(self.match)
        return report


class PlayedGameForm(ResultForm):
    opponent = PlayerField(
        label=gettext_lazy("Opponent"),
        help_text=gettext_lazy("A game against an AI player is logged at once, unrated."),
    )
    kind = forms.ChoiceField(
        label=gettext_lazy("Kind of game"),
        choices={
            "rated": gettext_lazy("Rated"),
            "unrated": gettext_lazy("Unrated"),
            "local": gettext_lazy("Local: on one device, unrated"),
        },
        initial="rated",
        widget=forms.RadioSelect,
    )

    def as_report(self) -> Report:
        kind = self.cleaned_data["kind"]
        self.match.player2 = self.cleaned_data["opponent"].player
        self.match.origin = Match.Origin.LOCAL if kind == "local" else Match.Origin.TABLE
        self.match.is_rated = kind == "rated"
        return super().as_report()


class AnswerForm(forms.Form):
    """What goes with the button that a player has pressed."""

    report = forms.IntegerField(required=False)
    objection = forms.CharField(required=False, max_length=LONGEST_OBJECTION)
