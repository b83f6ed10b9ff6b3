"""What every kind's form has in common. The same form enters a game and corrects it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any, ClassVar, Self

from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy as _, pgettext_lazy

from core.refusals import Refusal
from ladder.actions.naming import details_of, seat_for
from ladder.kinds.base import Kind
from ladder.kinds.checks import HIGHEST_K, LAST_ROUND
from ladder.kinds.drafts import GAME_COLUMNS, MOST_SEATS, GameDraft, SeatDraft
from ladder.models import BaseTournament, Game, Ladder, Seat
from laureate.web.editing import EditingForm
from laureate.web.forms import (
    FormWithRows,
    NumberField,
    ReasonForm,
    label_by_number,
    refusals_shown_on,
)
from laureate.web.pickers import PlayerField, pick_on
from laureate.web.results.fields import MomentField, form_field, unless_untouched
from tournaments.dating import usual_time

TOURNAMENTS_OFFERED = 50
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


class CorrectionForm(EditingForm, ReasonForm):
    """Which version of a game its editor saw, and why they change it."""

    def __init__(self, game: Game | None, data: QueryDict | None = None, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.game = game
        if game:
            self.page = reverse("edit_game", args=[game.pk])
        else:
            del self.fields["version"], self.fields["reason"]

    def edited(self) -> Any:
        return self.game and self.game.version


class GameForm(CorrectionForm, FormWithRows):
    """A game's own fields, with a `SeatForm` for each seat in `rows`."""

    rows: list[SeatForm]
    layout: ClassVar[str]  # The template for the rows and the result.
    seat_form: ClassVar[type[SeatForm]] = SeatForm
    first_rows: ClassVar[int]
    further_rows: ClassVar[int] = 0
    extras: ClassVar[tuple[str, ...]] = ("note",)  # The kind's fields that are folded away.

    row_count = forms.IntegerField(widget=forms.HiddenInput, min_value=2, max_value=MOST_SEATS)
    played_at = MomentField(
        label=pgettext_lazy("column of dates", "Played"),
        help_text=_("Leave empty for the current time."),
    )
    tournament = forms.ModelChoiceField(
        BaseTournament.objects.none(), label=_("Tournament"), to_field_name="slug", required=False
    )
    round = forms.IntegerField(label=_("Round"), min_value=0, max_value=LAST_ROUND, required=False)
    unrated = forms.ChoiceField(
        label=_("Counts as"), choices=[("", _("Rated")), *Game.Unrated.choices], required=False
    )
    k = NumberField(
        label=_("This game’s own K"),
        min_value=0,
        max_value=HIGHEST_K,
        required=False,
        help_text=_("Leave empty for the tournament’s K, or else 1."),
    )

    def __init__(
        self,
        ladder: Ladder,
        data: QueryDict | None = None,
        *,
        game: Game | None = None,
        initial: Values | None = None,
    ) -> None:
        """`initial` may hold the rows' values under "seats"."""
        self.ladder, self.kind = ladder, ladder.kind
        initial = (self.initial_for(game) if game else {}) | (initial or {})
        super().__init__(game, data, initial=initial)
        self._offer_tournaments()
        if game:
            self.fields["played_at"].help_text = ""
            self.fields["played_at"].required = bool(game.outcome)
        for field in self.kind.typed(self.kind.game_fields):
            self.fields.setdefault(field.name, form_field(field))
        self.suit_kind()
        self.rows = self._make_rows(initial.get("seats", []))
        pick_on(ladder, *self.rows)

    def suit_kind(self) -> None:
        """For whatever differs from the usual inputs."""

    @property
    def facts(self) -> list[forms.BoundField]:
        names = (field.name for field in self.kind.typed(self.kind.game_fields))
        return [self[name] for name in names if name not in self.extras]

    def initial_for(self, game: Game) -> Values:
        shown = {name: getattr(game, name) for name in GAME_COLUMNS}
        seats = [self.seat_form.initial_for(seat) for seat in game.lineup]
        return shown | {"tournament": game.tournament and game.tournament.slug, "seats": seats}

    @classmethod
    def after(cls, game: Game) -> Values:
        """What the next game keeps from the one just entered."""
        return {"tournament": game.tournament and game.tournament.slug}

    def blank_row(self, index: int) -> Values:
        return {}

    def _make_rows(self, filled: list[Values]) -> list[SeatForm]:
        count = self.initial.setdefault("row_count", max(len(filled), self.first_rows))
        if self.is_bound:
            with suppress(forms.ValidationError):  # Validation reports it.
                count = self.fields["row_count"].clean(self["row_count"].data)
        stored = dict(enumerate(self.game.lineup)) if self.game else {}
        return [
            self.seat_form(
                data=self.data if self.is_bound else None,
                prefix=f"seat{index + 1}",
                initial=filled[index] if index < len(filled) else self.blank_row(index),
                kind=self.kind,
                number=index + 1,
                stored=stored.get(index),
            )
            for index in range(count)
        ]

    def _offer_tournaments(self) -> None:
        """Any of the ladder's is accepted, but only those from around the game's time listed."""
        field = self.fields["tournament"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = tournaments = self.ladder.tournaments.order_by("-starts_on", "-pk")
        around = self.game.played_at if self.game else timezone.now()
        offered = list(
            tournaments.filter(starts_on__lte=around + timedelta(60))[:TOURNAMENTS_OFFERED]
        )
        with suppress(forms.ValidationError):
            offered += filter(None, [field.clean(self["tournament"].value())])
        labels = {
            tournament.slug: f"{tournament} ({tournament.starts_on.year})" for tournament in offered
        }
        field.widget.choices = [("", _("None")), *labels.items()]

    @property
    def has_occasion(self) -> bool:
        """Whether the fields that are folded away for a casual game hold anything to see."""
        moment = self["played_at"].value()
        values = [self[name].value() for name in ("tournament", "round", "unrated", "k")]
        values += moment if isinstance(moment, list) else [moment]
        return bool(self.game) or any(value not in (None, "") for value in values)

    @property
    def has_room(self) -> bool:
        return bool(self.further_rows) and len(self.rows) < MOST_SEATS

    def with_more_rows(self) -> Self:
        """The form as it was typed, unchecked, with further empty rows."""

        def typed(form: forms.Form) -> Values:
            return {field.name: field.value() for field in form}

        rows = min(len(self.rows) + self.further_rows, MOST_SEATS)
        initial = typed(self) | {"row_count": rows, "seats": [typed(row) for row in self.rows]}
        return type(self)(self.ladder, game=self.game, initial=initial)

    @property
    def faults(self) -> list[forms.BoundField]:
        return [field for form in (*self.rows, self) for field in form if field.errors]

    def focus(self) -> None:
        """Puts the cursor at the first fault, or else where typing goes on."""
        target = next(iter(self.faults), None) or self.next_field()
        widget = target.field.widget
        getattr(widget, "widgets", [widget])[0].attrs["autofocus"] = True

    def next_field(self) -> forms.BoundField:
        empty = (row for row in self.rows if not row["player"].value())
        return next(empty, self.rows[0])["player"]

    @property
    def taken_rows(self) -> list[SeatForm]:
        return [row for row in self.rows if row.cleaned_data.get("player")]

    def details(self) -> Values:
        """What goes into the draft as it was typed."""
        names = [
            "outcome",
            "round",
            "unrated",
            "k",
            *self.extras,
            *(field.name for field in self.facts),
        ]
        return {name: self.cleaned_data.get(name, "") for name in names}

    def draft(self) -> GameDraft:
        """What the form does not show stays as it is stored."""
        data = self.cleaned_data
        stored = self.game.as_draft() if self.game else GameDraft(timezone.now(), [])
        played_at = unless_untouched(data["played_at"], stored.played_at if self.game else None)
        offered = data["tournament"] and usual_time(data["tournament"])
        return replace(
            stored,
            is_dated=played_at not in (None, offered),
            played_at=played_at or timezone.now(),
            seats=[row.draft() for row in self.taken_rows],
            tournament_id=data["tournament"] and data["tournament"].pk,
            **self.details(),
        )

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
