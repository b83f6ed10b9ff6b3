"""Forms with a row for each seat, which organisers enter games on and groups report them on."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext, gettext_lazy as _

from core.refusals import Refusal
from ladder.actions.naming import details_of, seat_for
from ladder.kinds.base import Kind
from ladder.kinds.drafts import MOST_SEATS, SeatDraft
from ladder.models import Ladder, Seat
from laureate.web.forms import FormWithRows, label_by_number, refusals_shown_on
from laureate.web.pickers import PlayerField, pick_on
from laureate.web.results.fields import form_field

Values = dict[str, Any]


class SeatForm(forms.Form):
    """One row, with an input for each of the kind's seat fields. Without a player it is no seat.

    `stored` is the seat that the row edits, if any.
    """

    player = PlayerField(label=_("Player"), may_create=True, required=False)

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
            self.add_error("player", gettext("Name the player, or empty this row."))

    def show_refusal(self, refusal: Refusal) -> None:
        field = {"character": "race"}.get(refusal.field, refusal.field)
        self.add_error(field if field in self.fields else "player", refusal.message)

    def details(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "player"}

    def draft(self) -> SeatDraft:
        """What the row does not show stays as it is stored."""
        stored = details_of(self.stored.as_draft()) if self.stored else {}
        return seat_for(self.cleaned_data["player"], **stored | self.details())


class FormWithSeats(FormWithRows):
    """A form of its own fields, with a `SeatForm` for each seat in `rows`."""

    ladder: Ladder
    rows: list[SeatForm]
    layout: ClassVar[str]  # The template for the rows and the result.
    seat_form: ClassVar[type[SeatForm]] = SeatForm
    first_rows: ClassVar[int]
    further_rows: ClassVar[int] = 0

    row_count = forms.IntegerField(widget=forms.HiddenInput, min_value=2, max_value=MOST_SEATS)

    def blank_row(self, index: int) -> Values:
        return {}

    def stored_seats(self) -> list[Seat]:
        """The seats that the first rows edit."""
        return []

    def make_rows(self, filled: list[Values]) -> None:
        count = self.initial.setdefault("row_count", max(len(filled), self.first_rows))
        if self.is_bound:
            with suppress(forms.ValidationError):  # Validation reports it.
                count = self.fields["row_count"].clean(self["row_count"].data)
        stored = dict(enumerate(self.stored_seats()))
        self.rows = [
            self.seat_form(
                data=self.data if self.is_bound else None,
                prefix=f"seat{index + 1}",
                initial=filled[index] if index < len(filled) else self.blank_row(index),
                kind=self.ladder.kind,
                number=index + 1,
                stored=stored.get(index),
            )
            for index in range(count)
        ]
        pick_on(self.ladder, *self.rows)

    @property
    def has_room(self) -> bool:
        return bool(self.further_rows) and len(self.rows) < MOST_SEATS

    def typed_with_more_rows(self) -> Values:
        """Initial values that repeat what was typed, with the rows' under "seats"."""
        own, *seats = ({field.name: field.data for field in form} for form in (self, *self.rows))
        return own | {"row_count": min(len(seats) + self.further_rows, MOST_SEATS), "seats": seats}

    @property
    def faults(self) -> list[forms.BoundField]:
        return [field for form in (*self.rows, self) for field in form if field.errors]

    @property
    def taken_rows(self) -> list[SeatForm]:
        return [row for row in self.rows if row.cleaned_data.get("player")]

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """`refusals_shown_on`, but a refusal that is about one seat goes on its row."""
        with refusals_shown_on(self):
            try:
                yield
            except Refusal as refusal:
                if refusal.seat is None:
                    raise
                self.taken_rows[refusal.seat].show_refusal(refusal)
