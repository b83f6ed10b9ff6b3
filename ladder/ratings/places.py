"""How often a player has finished in each place."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ladder.kinds.drafts import MOST_SEATS

MOST_LISTED_SINGLY = 8
BAND_ENDS = (1, 2, 3, 5, 10, 20, 50, 100, MOST_SEATS)


class Band(NamedTuple):
    best: int
    worst: int
    games: int


@dataclass
class Spread:
    counts: dict[int, int]  # Rated games by place, for the places that have any.

    @property
    def games(self) -> int:
        return sum(self.counts.values())

    @property
    def average(self) -> float | None:
        total = sum(place * games for place, games in self.counts.items())
        return total / self.games if self.counts else None

    @property
    def bands(self) -> list[Band]:
        """Down to the worst finish. In a large field, the lower places go together."""
        worst = max(self.counts, default=0)
        ends = range(1, worst + 1) if worst <= MOST_LISTED_SINGLY else BAND_ENDS
        return [
            Band(above + 1, end, sum(self.counts.get(p + 1, 0) for p in range(above, end)))
            for above, end in pairwise([0, *ends])
            if above < worst
        ]
