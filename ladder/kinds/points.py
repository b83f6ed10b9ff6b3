"""What a game is worth in the table of a tournament or a season."""

import numpy as np

from core.arrays import Floats, Ints
from ladder.kinds.base import Kind
from ladder.kinds.columns import GameColumns, Result

POINTS = {Result.WIN: 1.0, Result.DRAW: 0.5, Result.LOSS: 0.0, Result.NONE: 0.0}


def points_in(played: GameColumns, kind: Kind) -> tuple[Floats, Ints]:
    """Each seat's points without a bonus, and with places the sides that it finished above."""
    if "place" in kind.fields:
        return _by_places(played)
    points = np.array([POINTS[each] for each in Result])[kind.counted_results(played)]
    return points, np.zeros(len(points), np.int64)


def _by_places(played: GameColumns) -> tuple[Floats, Ints]:
    """Points are the share of the other sides beaten, with a half for each that was level.

    So a game is worth as much at a table of three as at one of five, and two sides score as in a
    duel.
    """
    game = played.per_seat(np.arange(len(played)))
    _, leaders, own = np.unique(game << 16 | played.side, return_index=True, return_inverse=True)
    game, place = game[leaders], played.place[leaders]
    _, ties, tied = np.unique(game << 16 | place, return_inverse=True, return_counts=True)
    others, level = np.bincount(game)[game] - 1, tied[ties] - 1
    beaten = others - level - (place - 1)
    return ((beaten + level / 2) / others)[own], beaten[own]
