"""What every formula's loop reads and writes, besides the games."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from ladder.kinds.columns import GameColumns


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
    def blank(cls, games: GameColumns, predict: bool) -> "Rated":
        seats = len(games.player)
        chances = np.full(len(games) if predict else 0, np.nan)
        return cls(np.zeros(seats), np.zeros(seats), np.zeros(seats), chances)
