from typing import NamedTuple

import numpy as np

from core.arrays import Ints
from ladder.kinds.columns import Result


class Tally(NamedTuple):
    """A record in some of the rated games."""

    label: str
    games: int
    wins: int
    draws: int
    losses: int


def count_results(results: Ints) -> tuple[int, int, int]:
    """The wins, the draws and the losses."""
    counts = np.bincount(results, minlength=len(Result)).tolist()
    return counts[Result.WIN], counts[Result.DRAW], counts[Result.LOSS]
