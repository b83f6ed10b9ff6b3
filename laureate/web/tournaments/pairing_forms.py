"""A round's boards and byes, set by hand."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from ladder.actions.naming import name_for
from ladder.models import Actor
from laureate.web.editing import EditingForm
from laureate.web.forms import offer, show_labels_inside
from laureate.web.pickers import PlayerField, pick_on
from players.lookup import unambiguous
from players.models import Name, Player
from tournaments.round_actions import Byes
from tournaments.rounds import Schedule

SPARE_ROWS = 3
MOST_BOARDS = 300  # With three fields each, these stay within what Django takes in one request.
REST = _("Rest, no points")


def typed_names(players: Sequence[int]) -> dict[int, str]:
    """By player id, what a player field has to hold to mean that player."""
    names = Name.objects.filter(player__in=players, kind=Name.Kind.MAIN).select_related("player")
    found = list(names)
    return {name.player_id: text for name, text in zip(found, unambiguous(found), strict=True)}


class BoardForm(forms.Form):
    first = PlayerField(label=_("Moves first"), may_create=True, required=False)
    second = PlayerField(label=_("Moves second"), may_create=True, required=False)
    bye = forms.ChoiceField(
        label=_("If alone"),
        required=False,
        choices=[("1", _("Bye, 1 point")), ("0.5", _("Bye, ½ point")), ("0", _("No points"))],
    )

    def __init__(self, *args: Any, byes_score: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        show_labels_inside(self)
        if not byes_score:
            offer(self.fields["bye"], [("0", REST)])


class PairingsForm(EditingForm):
    """Which boards and byes the rows of a `BoardSet` were made from."""

    def __init__(self, schedule: Schedule, number: int, data: Any) -> None:
        super().__init__(data)
        self.schedule, self.number = schedule, number
        self.page = reverse("edit_pairings", args=[schedule.tournament.slug, number])

    def edited(self) -> Any:
        byes = [(bye.player_id, bye.points) for bye in self.schedule.byes(self.number)]
        return self.schedule.round(self.number).waiting, byes


class BoardSet(forms.BaseFormSet[BoardForm]):
    def placed(self, by: Actor) -> tuple[list[tuple[Player, Player]], Byes]:
        """The boards and the byes. This makes any new players, so call it in a transaction."""
        boards, byes = [], []
        for row in self.cleaned_data:
            match [name_for(row[key], by=by).player for key in ("first", "second") if row.get(key)]:
                case [first, second]:
                    boards.append((first, second))
                case [alone]:
                    byes.append((alone, float(row["bye"] or 1)))
        return boards, byes


def board_set(schedule: Schedule, number: int, data: Any) -> Any:
    boards, byes = schedule.round(number).waiting, schedule.byes(number)
    paired = [pk for _board, *players in boards for pk in players]
    names = typed_names([*paired, *(bye.player_id for bye in byes)])
    initial = [{"first": names[one], "second": names[other]} for _board, one, other in boards]
    initial += [{"first": names[bye.player_id], "bye": f"{bye.points:g}"} for bye in byes]
    factory = forms.formset_factory(
        BoardForm, BoardSet, SPARE_ROWS, max_num=MOST_BOARDS, absolute_max=MOST_BOARDS
    )
    options = {"byes_score": schedule.tournament.rules.byes_score}
    rows = factory(data, initial=None if data else initial, prefix="row", form_kwargs=options)
    pick_on(schedule.tournament.ladder, *rows)
    return rows
