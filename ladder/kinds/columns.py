"""Many games as columns of numbers, which is how formulas, tables and imports read them."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from core.arrays import Flags, Ints, bounds_of

Columns = dict[str, NDArray[Any]]
Picked = TypeVar("Picked", bound=NamedTuple)


class Result(IntEnum):
    """How a game went for one seat. Between opponents, the higher one won."""

    NONE = 0
    LOSS = 1
    DRAW = 2
    WIN = 3


@dataclass(frozen=True)
class GameColumns:
    """Each column is an attribute, as is each of the kind's rated fields.

    A game has `at`, `k` (0 if unrated), `outcome` (a position in the kind's `outcomes`), `ids`,
    `tournament_ids` and `forfeits`. A seat has `side`, and `player`: a position in `players`.
    """

    players: Ints  # Ids, rising.
    bounds: Ints  # Game g has the seats from bounds[g] up to bounds[g + 1].
    of_games: Columns
    of_seats: Columns

    def __getattr__(self, name: str) -> Any:
        try:
            return (self.of_games | self.of_seats)[name]
        except KeyError:
            raise AttributeError(name) from None

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def pick(self, columns: type[Picked]) -> Picked:
        """Those that a formula's loop reads, in the form that Numba takes."""
        return columns._make(getattr(self, name) for name in columns._fields)

    def per_seat(self, per_game: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(per_game, np.diff(self.bounds))

    def per_game(self, per_seat: NDArray[Any]) -> Any:
        """Summed, so the order of the seats does not matter."""
        return np.add.reduceat(per_seat, self.bounds[:-1]) if len(per_seat) else per_seat

    @property
    def moved_first(self) -> Flags:
        """For each seat. Where it is unknown, nobody did."""
        first = self.of_games.get("first")
        return (
            np.zeros(len(self.side), bool) if first is None else self.per_seat(first) == self.side
        )

    def among(self, players: Ints) -> Self:
        """The same games, for a longer list of players."""
        positions = np.searchsorted(players, self.players).astype(np.int32).take(self.player)
        return replace(self, players=players, of_seats=self.of_seats | {"player": positions})

    def take(self, games: Ints) -> Self:
        """The games at these positions, with their seats in order of side."""
        sizes = np.diff(self.bounds)[games]
        bounds, owners = bounds_of(sizes), np.repeat(np.arange(len(games)), sizes)
        seats = (self.bounds[games] - bounds[:-1])[owners] + np.arange(bounds[-1])
        seats = seats[np.lexsort((self.side[seats], owners))]
        return type(self)(
            self.players, bounds, taken(self.of_games, games), taken(self.of_seats, seats)
        )

    def followed_by(self, later: Self) -> Self:
        def joined(one: Columns, other: Columns) -> Columns:
            return {name: np.concatenate([column, other[name]]) for name, column in one.items()}

        players = np.union1d(self.players, later.players)
        seats = joined(self.among(players).of_seats, later.among(players).of_seats)
        bounds = np.concatenate([self.bounds[:-1], later.bounds + self.bounds[-1]])
        return type(self)(players, bounds, joined(self.of_games, later.of_games), seats)


def taken(columns: Columns, order: Ints) -> Columns:
    return {name: column.take(order) for name, column in columns.items()}
