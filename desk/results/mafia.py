"""The form for a Mafia table."""

from django import forms
from django.utils.translation import gettext_lazy as _

from desk.results.fields import offer, translated
from desk.results.games import GameForm, Values
from desk.results.seats import SeatForm
from ladder.models import Game
from players.models import Name


class MafiaSeatForm(SeatForm):
    role = forms.ChoiceField(label=_("Role"), initial="citizen")
    killed_by_maniac = forms.BooleanField(label=_("Killed by the maniac"), required=False)

    def suit_system(self) -> None:
        offer(self.fields["role"], translated(self.system.roles))

    def has_details(self) -> bool:
        data = self.cleaned_data
        return bool(data.get("killed_by_maniac")) or data.get("role") != "citizen"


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

    def suit_system(self) -> None:
        offer(self.fields["outcome"], translated(self.system.outcomes))

    @classmethod
    def after(cls, game: Game) -> Values:
        """The table stays seated, and roles are dealt again."""
        return super().after(game) | {"seats": [{"player": seat.name} for seat in game.lineup]}

    def next_field(self) -> forms.BoundField:
        first = self.rows[0]
        is_seated = isinstance(first.initial.get("player"), Name)
        return first["role"] if is_seated else super().next_field()

    def details(self) -> Values:
        return {"outcome": self.cleaned_data["outcome"]}
