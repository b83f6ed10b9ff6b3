"""The forms that open, hand over and finish a 4X game."""

from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy as _

from core.refusals import Refusal
from desk.games import hand_over_race
from ladder.actions.naming import name_for, seat_for
from ladder.kinds.conquest import LAST_TURN
from ladder.kinds.drafts import GameDraft
from ladder.models import Actor, Change, Game, Seat
from laureate.web.forms import DayInput, offer, show_labels_inside
from laureate.web.pickers import PlayerField, pick_on
from laureate.web.results.fields import MomentField, on_day, translated, unless_untouched
from laureate.web.results.games import CorrectionForm, GameForm
from laureate.web.results.seats import SeatForm, Values
from players.models import Name
from players.spelling import LONGEST_NAME


class RaceForm(SeatForm):
    race = forms.CharField(label=_("Race"), max_length=LONGEST_NAME, required=False)
    joined_at = forms.DateField(label=_("Signed up"), widget=DayInput, required=False)
    forget_handover = forms.BooleanField(label=_("Forget the handover"), required=False)

    def suit_kind(self) -> None:
        offer(self.fields["fate"], [("", _("At play")), *translated(self.kind.parts)])
        show_labels_inside(self)

    @classmethod
    def initial_for(cls, seat: Seat) -> dict[str, Any]:
        initial = super().initial_for(seat)
        if seat.name.kind == Name.Kind.CHARACTER:
            initial |= {"player": seat.player.main_name, "race": seat.name.text}
        return initial | {"joined_at": seat.joined_at and timezone.localdate(seat.joined_at)}

    @property
    def columns(self) -> list[forms.BoundField]:
        """The sign-up dates are folded away below the table."""
        return [field for field in self.facts if field.name != "joined_at"]

    def has_details(self) -> bool:
        return super().has_details() or bool(self.cleaned_data.get("race"))

    def joined(self) -> datetime | None:
        day, stored = self.cleaned_data["joined_at"], self.stored and self.stored.joined_at
        return stored if stored and timezone.localdate(stored) == day else day and on_day(day)

    def details(self) -> dict[str, Any]:
        data = self.cleaned_data
        details = {field.name: data[field.name] for field in self.facts}
        details |= {"character": data["race"], "joined_at": self.joined()}
        if data["forget_handover"]:
            details |= {"handover_name_id": None, "handover_turn": None}
        return details


class ConquestForm(GameForm):
    layout = "results/conquest.html"
    seat_form = RaceForm
    first_rows = 6
    further_rows = 10

    def suit_kind(self) -> None:
        final_turn = self.fields["played_at"]
        final_turn.label, final_turn.required = _("Final turn"), False
        final_turn.help_text = _("For a game with a winner. Leave empty for the current time.")

    def initial_for(self, game: Game) -> Values:
        return super().initial_for(game) | ({} if game.outcome else {"played_at": None})

    def details(self) -> Values:
        stored = self.game.started_at if self.game else None
        return super().details() | {
            "started_at": unless_untouched(self.cleaned_data["started_at"], stored)
        }

    def draft(self) -> GameDraft:
        game = super().draft()
        is_over = any(seat.fate in ("winner", "survivor") for seat in game.seats)
        if not is_over and self.cleaned_data["played_at"]:
            message = gettext("Name a winner, or leave this empty while the game goes on.")
            raise Refusal(message, "played_at")
        return game


class HandoverForm(CorrectionForm):
    seat = forms.TypedChoiceField(label=_("Race that changes hands"), coerce=int)
    player = PlayerField(label=_("Taken over by"), may_create=True)
    turn = forms.IntegerField(label=_("At turn"), min_value=0, max_value=LAST_TURN)
    race = forms.CharField(
        label=_("The newcomer’s race"),
        max_length=LONGEST_NAME,
        required=False,
        help_text=_("Optional. It becomes one of their characters."),
    )
    joined_at = MomentField(
        label=_("The newcomer signed up"),
        help_text=_("Leave empty for the current time, or in a finished game for its start."),
    )
    game: Game
    field_order = ["seat", "player", "turn", "race", "joined_at", "reason"]

    def __init__(self, game: Game, data: Any = None) -> None:
        super().__init__(game, data)
        offer(self.fields["seat"], enumerate(game.lineup))
        pick_on(game.ladder, self)

    def submit(self, by: Actor, **notes: Any) -> Change:
        data = self.cleaned_data
        try:
            newcomer = seat_for(
                name_for(data["player"], data["race"], by=by), joined_at=data["joined_at"]
            )
            holder = self.game.lineup[data["seat"]].player
            return hand_over_race(self.game, holder, newcomer, data["turn"], by=by, **notes)
        except Refusal as refusal:
            refusal.field = {"character": "race", "to": "player"}.get(refusal.field, refusal.field)
            raise
