"""The one set of rules that every game passes, by whichever way it came in."""

import math
from datetime import UTC, datetime, timedelta

from ladder.systems.base import System
from ladder.systems.drafts import MOST_SEATS, UNRATED_REASONS, GameDraft, SeatDraft
from ladder.systems.words import gettext as _
from players.refusals import Refusal

HIGHEST_K = 10
K_DECIMALS = 4
LARGEST_SCORE = 10**12
LAST_ROUND = 10_000
LONGEST_EXTERNAL_ID = 100
CLOCK_ALLOWANCE = timedelta(minutes=5)
EARLIEST = datetime(1800, 1, 1, tzinfo=UTC)

# Fields that only some ladders have, with the values that mean "not given".
GAME_EXTRAS = {"first": 0, "gammon": False, "started_at": None}
SEAT_EXTRAS = {
    "score": None,
    "brilliancy": None,
    "role": "",
    "killed_by_maniac": False,
    "fate": "",
    "population": None,
    "joined_at": None,
    "handover_name_id": None,
    "handover_turn": None,
}


def clean_k(k: float) -> float:
    if not 0 <= k <= HIGHEST_K:
        raise Refusal(
            _("K must be from 0 to %(highest)d, not %(k)g.") % {"highest": HIGHEST_K, "k": k}, "k"
        )
    return round(k, K_DECIMALS)


class GameChecker:
    """Refuses impossible games. One checker serves any number of games on a ladder."""

    def __init__(self, system: System, now: datetime) -> None:
        self.system = system
        self.latest = now + CLOCK_ALLOWANCE
        self.foreign_to_game = [
            item for item in GAME_EXTRAS.items() if item[0] not in system.fields
        ]
        self.foreign_to_seat = [
            item for item in SEAT_EXTRAS.items() if item[0] not in system.fields
        ]

    def check(self, game: GameDraft) -> None:
        """Also fills in what follows from the rest, such as the sides of a Mafia game."""
        if not 2 <= len(game.seats) <= MOST_SEATS:
            raise Refusal(_("A game needs from 2 to %d players.") % MOST_SEATS, "seats")
        self._check_time(game.played_at, "played_at")
        if game.started_at:
            self._check_time(game.started_at, "started_at")
        if game.k is not None:
            game.k = clean_k(game.k)
        if game.unrated and game.unrated not in UNRATED_REASONS:
            message = _("The reason for being unrated must be one of: %s.")
            raise Refusal(message % ", ".join(UNRATED_REASONS), "unrated")
        if game.round is not None and not 0 <= game.round <= LAST_ROUND:
            raise Refusal(_("A round must be from 0 to %d.") % LAST_ROUND, "round")
        if len(game.external_id) > LONGEST_EXTERNAL_ID:
            message = _("A game’s own id can have at most %d characters.")
            raise Refusal(message % LONGEST_EXTERNAL_ID, "external_id")
        for name, blank in self.foreign_to_game:
            if getattr(game, name) != blank:
                raise Refusal(_("Games on this ladder have no “%s”.") % name, name)

        seated: dict[int, SeatDraft] = {}
        for index, seat in enumerate(game.seats):
            if (earlier := seated.setdefault(seat.player_id, seat)) is not seat:
                raise Refusal(_seated_twice(earlier, seat), "player", index)
            self._check_seat(seat, index)
        self.system.check(game)

    def _check_seat(self, seat: SeatDraft, index: int) -> None:
        for name, blank in self.foreign_to_seat:
            if getattr(seat, name) != blank:
                raise Refusal(_("Games on this ladder have no “%s”.") % name, name, index)
        if seat.score is not None and not math.fabs(seat.score) <= LARGEST_SCORE:
            message = _("The score of %s must be a finite number, of at most 12 digits.")
            raise Refusal(message % seat.label, "score", index)
        if seat.brilliancy is not None and not 0 <= seat.brilliancy <= 100:
            message = _("The brilliancy of %s must be from 0 to 100 per cent.")
            raise Refusal(message % seat.label, "brilliancy", index)
        if seat.joined_at:
            self._check_time(seat.joined_at, "joined_at", index)

    def _check_time(self, moment: datetime, field: str, seat: int | None = None) -> None:
        if moment > self.latest:
            message = _("%s is in the future. A game can be dated at most five minutes ahead.")
            raise Refusal(message % f"{moment:%Y-%m-%d %H:%M}", field, seat)
        if moment < EARLIEST:
            raise Refusal(_("%s is too long ago. Check the year.") % moment.date(), field, seat)


def _seated_twice(one: SeatDraft, other: SeatDraft) -> str:
    if one.name_id == other.name_id:
        return _("%s is in this game twice.") % one.label
    message = _("%(one)s and %(other)s are the same player, who cannot be in a game twice.")
    return message % {"one": one.label, "other": other.label}
