"""The forms that open, hand over and finish a 4X game."""

from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from desk.results.fields import DayInput, MomentField, offer, on_day, translated, unless_untouched
from desk.results.games import CorrectionForm, GameForm, Values
from desk.results.seats import SeatForm
from ladder.models import Game, Seat
from ladder.systems.conquest import LAST_TURN, hand_over
from ladder.systems.drafts import GameDraft
from ladder.writes.games import seat_for
from players.enrolment import add_name
from players.lookup import match_names
from players.models import Name
from players.pickers import NewName, PlayerField, named
from players.refusals import Refusal
from players.spelling import LONGEST_NAME


def race_of(choice: Name | NewName, race: str) -> Name:
    """The name to play under. A new race becomes one of its player's characters."""
    name = named(choice)
    if not race:
        return name
    holders = {held.player_id: held.kind for held in match_names([race])[race]}
    if name.player_id not in holders and set(holders.values()) - {Name.Kind.CHARACTER}:
        raise Refusal(gettext("“%s” is another player’s name.") % race, "race")
    return add_name(name.player, race, Name.Kind.CHARACTER)


class RaceForm(SeatForm):
    race = forms.CharField(label=_("Race"), max_length=LONGEST_NAME, required=False)
    fate = forms.ChoiceField(label=_("Fate"), required=False)
    population = forms.IntegerField(label=_("Population"), min_value=0, required=False)
    joined_at = forms.DateField(label=_("Signed up"), widget=DayInput, required=False)
    forget_handover = forms.BooleanField(label=_("Forget the handover"), required=False)

    def suit_system(self) -> None:
        offer(self.fields["fate"], [("", _("At play")), *translated(self.system.fates)])
        for name in ("player", "race", "population"):
            self.fields[name].widget.attrs["placeholder"] = self.fields[name].label

    @classmethod
    def initial_for(cls, seat: Seat) -> dict[str, Any]:
        initial = super().initial_for(seat)
        if seat.name.kind == Name.Kind.CHARACTER:
            initial |= {"player": seat.player.main_name, "race": seat.name.text}
        return initial | {"joined_at": seat.joined_at and timezone.localdate(seat.joined_at)}

    def has_details(self) -> bool:
        return any(map(self.cleaned_data.get, ("race", "fate", "population")))

    def name(self) -> Name:
        return race_of(self.cleaned_data["player"], self.cleaned_data["race"])

    def joined(self) -> datetime | None:
        day, stored = self.cleaned_data["joined_at"], self.stored and self.stored.joined_at
        return stored if stored and timezone.localdate(stored) == day else day and on_day(day)

    def details(self) -> dict[str, Any]:
        data = self.cleaned_data
        details = {
            "fate": data["fate"],
            "population": data["population"],
            "joined_at": self.joined(),
        }
        if data["forget_handover"]:
            details |= {"handover_name_id": None, "handover_turn": None}
        return details


class ConquestForm(GameForm):
    layout = "results/conquest.html"
    seat_form = RaceForm
    first_rows = 6
    further_rows = 10

    started_at = MomentField(label=_("Started"))

    def suit_system(self) -> None:
        final_turn = self.fields["played_at"]
        final_turn.label, final_turn.required = _("Final turn"), False
        final_turn.help_text = _("For a game with a winner. Leave empty for now.")

    def initial_for(self, game: Game) -> Values:
        return super().initial_for(game) | ({} if game.outcome else {"played_at": None})

    def details(self) -> Values:
        stored = self.game.started_at if self.game else None
        # The system works the outcome out from the fates.
        return {
            "outcome": "",
            "started_at": unless_untouched(self.cleaned_data["started_at"], stored),
        }

    def draft(self) -> GameDraft:
        game = super().draft()
        if any(seat.fate in ("winner", "survivor") for seat in game.seats):
            for seat in game.seats:
                seat.fate = seat.fate or "eliminated"
        elif self.cleaned_data["played_at"]:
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
        help_text=_("Leave empty for now, or in a finished game for its start."),
    )
    field_order = ["seat", "player", "turn", "race", "joined_at", "reason"]

    def __init__(self, game: Game, data: Any = None) -> None:
        super().__init__(data, initial={"version": game.version})
        self.game = game
        offer(self.fields["seat"], enumerate(game.lineup))

    def draft(self) -> GameDraft:
        data, game = self.cleaned_data, self.game.as_draft()
        seat = game.seats[data["seat"]]
        newcomer = seat_for(
            race_of(data["player"], data["race"]),
            fate=seat.fate,
            population=seat.population,
            joined_at=data["joined_at"] or (None if game.outcome else timezone.now()),
        )
        if newcomer.player_id == seat.player_id:
            raise Refusal(gettext("This player runs that race already."), "player")
        hand_over(game, data["seat"], newcomer, data["turn"])
        return game
