"""What the ratings expected of each rated game, from only the games before it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from django.utils.translation import gettext as _

from core.arrays import Flags, Floats, Ints
from core.locks import snapshot
from core.refusals import Refusal
from ladder.columns import read_columns
from ladder.formulas.base import Formula, Ratings
from ladder.kinds.columns import GameColumns
from ladder.models import Ladder
from ladder.replay.histories import ratings_of
from ladder.replay.storage import starting_records
from ladder.scopes import Scope

LEAST_CHANCE = 1e-9  # Keeps the loss of a certainty that failed finite.


@dataclass(frozen=True)
class Backtest:
    """A ladder's games, ready to be replayed under any settings.

    Every array that comes out of it has one value for each rated game, oldest first.
    """

    formula: Formula
    games: GameColumns
    opening: Ratings
    own_deviations: dict[int, float]  # From starting ratings, by position in `opening`.

    @cached_property
    def rated(self) -> Ints:
        return np.flatnonzero(self.games.k > 0)

    def __len__(self) -> int:
        return len(self.rated)

    @property
    def game_ids(self) -> Ints:
        return self.games.ids[self.rated]

    @cached_property
    def scores(self) -> Floats:
        return self.formula.side_1_scores(self.games)[self.rated] if len(self) else np.empty(0)

    @property
    def advantaged_sides(self) -> Ints:
        return self.formula.advantaged_sides(self.games)[self.rated]

    def chances(self, formula: Formula, *, compiled: bool | None = None) -> Floats:
        """Side 1's chance before each game, had the ladder always had these settings."""
        if not len(self):
            return np.empty(0)
        ratings = self.opening.copy()
        ratings.deviation[:], ratings.volatility[:] = formula.start[1:]
        ratings.deviation[list(self.own_deviations)] = list(self.own_deviations.values())
        chances = formula.rate(self.games, ratings, compiled=compiled, predict=True).chance
        return chances[self.rated].clip(LEAST_CHANCE, 1 - LEAST_CHANCE)

    def oldest(self, count: int) -> Self:
        """All that came before rated game number `count`, from 0."""
        return replace(self, games=self.games.take(np.arange(self.rated[count])))


def read_backtest(ladder: Ladder) -> Backtest:
    if not ladder.formula.advantage_setting:
        raise Refusal(_("Games on %s have many sides, so its ratings predict nothing.") % ladder)
    with snapshot():
        played = read_columns(ladder, Scope(ladder).games())
        own = dict(ladder.starts.filter(deviation__isnull=False).values_list("player", "deviation"))
        played = played.among(np.union1d(played.players, np.fromiter(own, np.int64)))
        opening = ratings_of(starting_records(Scope(ladder), played.players))
    positions = np.searchsorted(played.players, list(own)).tolist()
    deviations = {position: opening.deviation[position].item() for position in positions}
    return Backtest(ladder.formula, played, opening, deviations)


def log_losses(chances: Floats, scores: Floats) -> Floats:
    return -scores * np.log(chances) - (1 - scores) * np.log1p(-chances)


def has_winner(scores: Floats) -> Flags:
    return (scores == 0) | (scores == 1)


@dataclass(frozen=True)
class Marks:
    """How good some predictions were. Each is None without a game to judge it by."""

    favourite_won: float | None  # Of the games with a winner. Even odds count as half right.
    log_loss: float | None
    brier: float | None

    @classmethod
    def of(cls, chances: Floats, scores: Floats) -> Self:
        right = (1 + np.sign(chances - 0.5) * (2 * scores - 1)) / 2
        per_game = (right[has_winner(scores)], log_losses(chances, scores), (chances - scores) ** 2)
        return cls(*(float(values.mean()) if len(values) else None for values in per_game))
