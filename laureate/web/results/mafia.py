"""The form for a Mafia table."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ladder.kinds.mafia import BONUS, ROLE
from ladder.models import Game
from laureate.web.forms import offer
from laureate.web.results.fields import ScoreField, translated
from laureate.web.results.games import GameForm
from laureate.web.results.seats import SeatForm, Values
from players.models import Name


class BonusField(ScoreField):
    # A phone's keypad for numbers may have no minus.
    widget = forms.TextInput({"autocomplete": "off", "class": "bonus"})

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(",", ".") if isinstance(value, str) else value)


class MafiaSeatForm(SeatForm):
    role = forms.ChoiceField(label=_(ROLE.label), initial="citizen")

    def suit_kind(self) -> None:
        offer(self.fields["role"], self.kind.parts.items())
        self.fields["bonus"] = BonusField(label=_(BONUS.label), required=False)


class MafiaForm(GameForm):
    layout = "results/mafia.html"
    seat_form = MafiaSeatForm
    first_rows = 10
    further_rows = 5

    outcome = forms.ChoiceField(
        label=_("Result"),
        widget=forms.RadioSelect,
        help_text=_("An omon is a final stand-off of one, two or three a side, settled by lot."),
    )

    def suit_kind(self) -> None:
        offer(self.fields["outcome"], translated(self.kind.outcomes))

    @property
    def shows_bonuses(self) -> bool:
        """They count only in a tournament, so elsewhere their column is folded away."""
        in_tournament = "tournament" in self.fields and self["tournament"].value()
        return bool(in_tournament or any(row["bonus"].value() for row in self.rows))

    @classmethod
    def after(cls, game: Game) -> Values:
        """The table stays seated, and roles are dealt again."""
        return super().after(game) | {"seats": [{"player": seat.name} for seat in game.lineup]}

    def next_field(self) -> forms.BoundField:
        first = self.rows[0]
        is_seated = isinstance(first.initial.get("player"), Name)
        return first["role"] if is_seated else super().next_field()
