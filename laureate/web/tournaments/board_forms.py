"""A round's pairings and byes, changed by hand."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ladder.actions.naming import name_for
from ladder.models import Actor
from laureate.web.pickers import PlayerField
from players.lookup import unambiguous
from players.models import Name, Player
from tournaments.round_actions import Byes
from tournaments.rounds import Schedule

SPARE_ROWS = 3
MOST_ROWS = 300  # With three fields each, these stay within what Django takes in one request.


def typed_names(players: Sequence[int]) -> dict[int, str]:
    """By player id, what a player field has to hold to mean that player."""
    names = Name.objects.filter(player__in=players, kind=Name.Kind.MAIN).select_related("player")
    found = list(names)
    return {name.player_id: text for name, text in zip(found, unambiguous(found), strict=True)}


def show_labels_inside(row: forms.BaseForm) -> None:
    """On a phone a row has no headings above it."""
    for field in row.fields.values():
        if isinstance(field.widget, forms.TextInput):
            field.widget.attrs["placeholder"] = field.label


class BoardForm(forms.Form):
    first = PlayerField(label=_("Moves first"), may_create=True, required=False)
    second = PlayerField(label=_("Moves second"), may_create=True, required=False)
    bye = forms.ChoiceField(
        label=_("If alone"),
        required=False,
        choices=[("1", _("Bye, 1 point")), ("0.5", _("Bye, ½ point")), ("0", _("No points"))],
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        show_labels_inside(self)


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
    pairings, byes = schedule.round(number).waiting, schedule.byes(number)
    paired = [pk for _board, *players in pairings for pk in players]
    names = typed_names([*paired, *(bye.player_id for bye in byes)])
    initial = [{"first": names[one], "second": names[other]} for _board, one, other in pairings]
    initial += [{"first": names[bye.player_id], "bye": f"{bye.points:g}"} for bye in byes]
    factory = forms.formset_factory(
        BoardForm, BoardSet, SPARE_ROWS, max_num=MOST_ROWS, absolute_max=MOST_ROWS
    )
    return factory(data, prefix="row") if data else factory(initial=initial, prefix="row")
