"""What every kind's form has in common. The same form enters a game and corrects it."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any, ClassVar, Self

from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _, pgettext_lazy

from ladder.kinds.checks import HIGHEST_K, LAST_ROUND
from ladder.kinds.drafts import GAME_COLUMNS, GameDraft
from ladder.models import BaseTournament, Game, Ladder, Seat
from laureate.web.editing import EditingForm
from laureate.web.forms import (
    NumberField,
    ReasonForm,
)
from laureate.web.results.fields import MomentField, form_field, unless_untouched
from laureate.web.results.seats import FormWithSeats, Values
from tournaments.dating import usual_time

TOURNAMENTS_OFFERED = 50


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


class GameForm(CorrectionForm, FormWithSeats):
    extras: ClassVar[tuple[str, ...]] = ("note",)  # The kind's fields that are folded away.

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
        self.make_rows(initial.get("seats", []))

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

    def stored_seats(self) -> list[Seat]:
        return list(self.game.lineup) if self.game else []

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

    def with_more_rows(self) -> Self:
        """The form as it was typed, unchecked, with further empty rows."""
        return type(self)(self.ladder, game=self.game, initial=self.typed_with_more_rows())

    def focus(self) -> None:
        """Puts the cursor at the first fault, or else where typing goes on."""
        target = next(iter(self.faults), None) or self.next_field()
        widget = target.field.widget
        getattr(widget, "widgets", [widget])[0].attrs["autofocus"] = True

    def next_field(self) -> forms.BoundField:
        empty = (row for row in self.rows if not row["player"].value())
        return next(empty, self.rows[0])["player"]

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
