"""Games in rating order, as columns: what every system's loop reads and writes."""

from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

# Times in arrays are microseconds since 1970.
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DAY = 86_400_000_000
NEVER = -(2**62)
FOREVER = 2**62


def to_micros(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(microseconds=1)


def from_micros(micros: int) -> datetime:
    return EPOCH + timedelta(microseconds=int(micros))


class Result(IntEnum):
    """How a game went for one seat. Between opponents, the higher one won."""

    NONE = 0
    LOSS = 1
    DRAW = 2
    WIN = 3


# Columns that a system does not ask for stay empty. Their types still have to match, or Numba
# would compile a loop again.
UNUSED_CODES = np.empty(0, np.int8)
UNUSED_NUMBERS = np.empty(0, np.int64)


class Table(NamedTuple):
    # One value for each game.
    at: Ints
    k: Floats  # 0 for every unrated game.
    outcome: Ints  # A position in the system's `outcomes`.
    bounds: Ints  # Game g has the seats from bounds[g] up to bounds[g + 1], in order of side.
    # One value for each seat.
    player: Ints  # A position in `Ratings`.
    side: Ints
    # Optional, for each game.
    first: Ints = UNUSED_CODES
    gammon: Ints = UNUSED_CODES
    started_at: Ints = UNUSED_NUMBERS
    # Optional, for each seat.
    role: Ints = UNUSED_CODES
    killed_by_maniac: Ints = UNUSED_CODES
    population: Ints = UNUSED_NUMBERS
    joined_at: Ints = UNUSED_NUMBERS
    name_id: Ints = UNUSED_NUMBERS

    def per_seat(self, per_game: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(per_game, np.diff(self.bounds))


class Ratings(NamedTuple):
    """Where each player stands. A loop updates this as it goes."""

    rating: Floats
    deviation: Floats
    volatility: Floats
    rated_at: Ints  # The time of their last rated game, or NEVER.

    def copy(self) -> "Ratings":
        return Ratings(
            self.rating.copy(), self.deviation.copy(), self.volatility.copy(), self.rated_at.copy()
        )


class Rated(NamedTuple):
    """Each seat's values after its game, and side 1's chance of winning each game."""

    rating: Floats
    deviation: Floats
    volatility: Floats
    chance: Floats  # Empty unless predictions were asked for.

    @classmethod
    def blank(cls, table: Table, predict: bool) -> "Rated":
        seats = len(table.player)
        chances = np.full(len(table.at) if predict else 0, np.nan)
        return cls(np.zeros(seats), np.zeros(seats), np.zeros(seats), chances)
