"""The form for a Mafia table."""

from django import forms
from django.utils.translation import gettext_lazy as _

from ladder.kinds.mafia import ROLE
from ladder.models import Game
from laureate.web.forms import offer
from laureate.web.results.fields import form_field, translated
from laureate.web.results.games import GameForm, SeatForm, Values
from players.models import Name


class MafiaSeatForm(SeatForm):
    role = form_field(ROLE, initial="citizen", required=True)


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

    @classmethod
    def after(cls, game: Game) -> Values:
        """The table stays seated, and roles are dealt again."""
        return super().after(game) | {"seats": [{"player": seat.name} for seat in game.lineup]}

    def next_field(self) -> forms.BoundField:
        first = self.rows[0]
        is_seated = isinstance(first.initial.get("player"), Name)
        return first["role"] if is_seated else super().next_field()
