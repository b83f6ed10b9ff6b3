"""One row of a game's form. It has an input for each of the kind's seat fields."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _, gettext_lazy

from ladder.actions.naming import details_of, seat_for
from ladder.kinds.base import Kind
from ladder.kinds.drafts import SeatDraft
from ladder.models import Seat
from laureate.web.form_rows import label_by_number
from laureate.web.pickers import PlayerField
from laureate.web.results.fields import form_field


class SeatForm(forms.Form):
    """A row without a player is no seat. `stored` is the seat that the row edits, if any."""

    player = PlayerField(label=gettext_lazy("Player"), may_create=True, required=False)

    def __init__(self, *, kind: Kind, number: int, stored: Seat | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kind = kind
        self.number = number
        self.stored = stored
        for field in kind.typed(kind.seat_fields):
            self.fields.setdefault(field.name, form_field(field))
        self.suit_kind()
        label_by_number(self, self.number)

    def suit_kind(self) -> None:
        """For whatever differs from the usual inputs."""

    @property
    def facts(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name in self.kind.fields]

    @classmethod
    def initial_for(cls, seat: Seat) -> dict[str, Any]:
        return details_of(seat.as_draft()) | {"player": seat.name}

    def has_details(self) -> bool:
        """Whether the row holds something that would be dropped unseen without a player."""
        data = self.cleaned_data
        return any(data.get(f.name) not in (None, False, "", f.field.initial) for f in self.facts)

    def clean(self) -> None:
        if self.cleaned_data.get("player", "") is None and self.has_details():
            self.add_error("player", _("Name the player, or empty this row."))

    def details(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "player"}

    def draft(self) -> SeatDraft:
        """What the row does not show stays as it is stored."""
        stored = details_of(self.stored.as_draft()) if self.stored else {}
        return seat_for(self.cleaned_data["player"], **stored | self.details())
