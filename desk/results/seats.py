"""One row of a game's form. Fields are named as in `SeatDraft`."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from desk.rows import label_by_number
from ladder.models import Seat
from ladder.systems.base import System
from ladder.systems.drafts import SeatDraft
from ladder.writes.games import seat_for
from players.models import Name
from players.pickers import PlayerField, named


class SeatForm(forms.Form):
    """A row without a player is no seat. `stored` is the seat that the row edits, if any."""

    player = PlayerField(label=gettext_lazy("Player"), may_create=True, required=False)

    def __init__(self, *, system: System, number: int, stored: Seat | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.system = system
        self.number = number
        self.stored = stored
        self.suit_system()
        label_by_number(self, self.number)

    def suit_system(self) -> None:
        """Fills in the system's choices, and drops the fields that it does not have."""

    @classmethod
    def initial_for(cls, seat: Seat) -> dict[str, Any]:
        shown = {name: getattr(seat, name) for name in cls.base_fields if hasattr(seat, name)}
        return shown | {"player": seat.name}

    def has_details(self) -> bool:
        """Whether the row holds something that would be dropped unseen without a player."""
        return False

    def clean(self) -> None:
        if self.cleaned_data.get("player", "") is None and self.has_details():
            self.add_error("player", _("Name the player, or empty this row."))

    def name(self) -> Name:
        return named(self.cleaned_data["player"])

    def details(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "player"}

    def draft(self) -> SeatDraft:
        """Makes the player if they are new. What the row does not show stays as it is stored."""
        name = self.name()
        seat = self.stored.as_draft() if self.stored else seat_for(name)
        return replace(
            seat, player_id=name.player_id, name_id=name.pk, label=name.text, **self.details()
        )
