"""A game as it is entered, by whichever way it came in."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from itertools import chain
from operator import attrgetter

MOST_SEATS = 200


@dataclass(slots=True)
class SeatDraft:
    player_id: int
    name_id: int  # The name, alias or character that the game was played under.
    side: int = 0  # Mafia and 4X work this out from the role or fate. 0 opposes nobody.
    score: float | None = None
    brilliancy: float | None = None  # Per cent.
    role: str = ""
    killed_by_maniac: bool = False
    fate: str = ""
    population: int | None = None
    joined_at: datetime | None = None
    handover_name_id: int | None = None  # The other person who ran this race.
    handover_turn: int | None = None
    label: str = field(default="", compare=False)  # What messages call this seat. Never stored.


@dataclass(slots=True)
class GameDraft:
    played_at: datetime
    seats: list[SeatDraft]
    outcome: str = ""  # Empty while a game is in progress.
    first: int = 0  # The side that moved first, or 0 if that is unknown.
    gammon: bool = False
    started_at: datetime | None = None
    k: float | None = None  # The game's own K, which overrides its tournament's.
    unrated: str = ""  # Why, if so: one of `UNRATED_REASONS`.
    tournament_id: int | None = None
    round: int | None = None
    external_id: str = ""

    def by_side(self) -> "GameDraft":
        return replace(self, seats=sorted(self.seats, key=attrgetter("side")))


UNRATED_REASONS = ("marked", "local", "forfeit")


def seats_of(drafts: Iterable[GameDraft]) -> Iterable[SeatDraft]:
    return chain.from_iterable(map(attrgetter("seats"), drafts))


# What a draft stores, under the names that it shares with the models.
GAME_COLUMNS = tuple(each.name for each in fields(GameDraft) if each.name != "seats")
SEAT_COLUMNS = tuple(each.name for each in fields(SeatDraft) if each.name != "label")
