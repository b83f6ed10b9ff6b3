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
    place: int | None = None
    brilliancy: float | None = None  # Per cent.
    pick: str = ""  # The fighter, deck or faction.
    role: str = ""
    killed_by_maniac: bool = False
    bonus: float | None = None  # The judge's. It counts in a tournament's table.
    fate: str = ""
    population: int | None = None
    joined_at: datetime | None = None
    handover_name_id: int | None = None  # The other person who ran this race.
    handover_turn: int | None = None
    label: str = field(default="", compare=False)  # What messages call this seat. Never stored.
    owner: str = field(default="", compare=False)  # The player behind the label. Never stored.


@dataclass(slots=True)
class GameDraft:
    played_at: datetime
    seats: list[SeatDraft]
    outcome: str = ""  # Empty while a game is in progress.
    first: int = 0  # The side that moved first, or 0 if that is unknown.
    gammon: bool = False
    length: int | None = None  # The points or wins that take the match.
    sets: str = ""  # Its single games or sets, with side 1's points first: "11–7, 9–11".
    note: str = ""
    started_at: datetime | None = None
    k: float | None = None  # The game's own K, which overrides its tournament's.
    unrated: str = ""  # Why, if so: one of `UNRATED_REASONS`.
    tournament_id: int | None = None
    round: int | None = None
    external_id: str = ""
    # False if `played_at` is only a door's default, which a round may overrule. Never stored.
    is_dated: bool = field(default=True, compare=False, kw_only=True)

    @property
    def neither_came(self) -> bool:
        """Stored as a forfeit that nobody won."""
        return self.unrated == "forfeit" and self.outcome == "draw"

    def label_of(self, seat: SeatDraft) -> str:
        """With its player, if somebody else in the game plays under the same name."""
        is_shared = sum(other.label == seat.label for other in self.seats) > 1
        is_telling = is_shared and seat.owner and seat.owner != seat.label
        return f"{seat.label} ({seat.owner})" if is_telling else seat.label

    def by_side(self) -> "GameDraft":
        return replace(self, seats=sorted(self.seats, key=attrgetter("side")))


UNRATED_REASONS = ("marked", "local", "forfeit")


def seats_of(drafts: Iterable[GameDraft]) -> Iterable[SeatDraft]:
    return chain.from_iterable(map(attrgetter("seats"), drafts))


# What a draft stores, under the names that it shares with the models.
GAME_COLUMNS = tuple(f.name for f in fields(GameDraft) if f.compare and f.name != "seats")
SEAT_COLUMNS = tuple(f.name for f in fields(SeatDraft) if f.compare)
