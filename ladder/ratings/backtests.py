"""What the ratings expected of each rated game, from only the games before it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from django.utils.translation import gettext as _

from core.arrays import Flags, Floats, Ints
from core.locks import snapshot
from core.refusals import Refusal
from ladder.columns import read_ladder
from ladder.formulas.base import Formula, Pairs, Ratings
from ladder.kinds.columns import GameColumns
from ladder.models import Ladder
from ladder.replay.histories import ratings_of
from ladder.replay.storage import starting_records
from ladder.scopes import Scope

LEAST_CHANCE = 1e-9  # Keeps the loss of a certainty that failed finite.


@dataclass(frozen=True)
class Backtest:
    """A ladder's games, ready to be replayed under any settings.

    Every array that comes out of it has one value for each pair of sides in a rated game, oldest
    first. A game counts as much as any other, however many pairs it has.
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

    @cached_property
    def _every_pair(self) -> Pairs:
        nothing = np.empty(0, np.int64)
        return self.formula.pairs(self.games) if len(self) else Pairs(nothing, np.empty(0), nothing)

    @cached_property
    def _is_rated(self) -> Flags:
        return np.greater(self.games.k[self._every_pair.game], 0)

    @cached_property
    def numbers(self) -> Ints:
        """Which of the rated games each pair is in, from 0."""
        return np.searchsorted(self.rated, self._every_pair.game[self._is_rated])

    @cached_property
    def weights(self) -> Floats:
        return 1 / np.bincount(self.numbers)[self.numbers]

    @cached_property
    def worths(self) -> Floats:
        """For each game, as how many duels it tells."""
        worth = np.broadcast_to(self._every_pair.worth, len(self._is_rated))[self._is_rated]
        return np.bincount(self.numbers, worth).astype(np.float64)

    @property
    def game_ids(self) -> Ints:
        return self.games.ids[self.rated[self.numbers]]

    @cached_property
    def scores(self) -> Floats:
        return self._every_pair.score[self._is_rated]

    @property
    def advantaged_sides(self) -> Ints:
        return self._every_pair.advantaged[self._is_rated]

    def losses(self, formula: Formula, *, compiled: bool | None = None) -> Floats:
        """The log loss of each game: the mean over its pairs."""
        losses = log_losses(self.chances(formula, compiled=compiled), self.scores)
        return np.bincount(self.numbers, losses * self.weights).astype(np.float64)

    def marks(self, chances: Floats, since: int = 0) -> "Marks":
        """From rated game number `since` on."""
        scores, weights = self.scores, self.weights * (self.numbers >= since)
        right = (1 + np.sign(chances - 0.5) * (2 * scores - 1)) / 2

        def mean(values: Floats, weights: Floats) -> float | None:
            return float(np.average(values, weights=weights)) if weights.any() else None

        return Marks(
            mean(right, weights * has_winner(scores)),
            mean(log_losses(chances, scores), weights),
            mean((chances - scores) ** 2, weights),
        )

    def chances(self, formula: Formula, *, compiled: bool | None = None) -> Floats:
        """The first side's chance before each game, had the ladder always had these settings."""
        if not len(self):
            return np.empty(0)
        ratings = self.opening.copy()
        ratings.deviation[:], ratings.volatility[:] = formula.start[1:]
        ratings.deviation[list(self.own_deviations)] = list(self.own_deviations.values())
        rated = formula.rate(
            self.games, ratings, compiled=compiled, predictions=len(self._is_rated)
        )
        return rated.chance[self._is_rated].clip(LEAST_CHANCE, 1 - LEAST_CHANCE)

    def oldest(self, count: int) -> Self:
        """All that came before rated game number `count`, from 0."""
        return replace(self, games=self.games.take(np.arange(self.rated[count])))


def read_backtest(ladder: Ladder) -> Backtest:
    if not ladder.formula.advantage_setting:
        raise Refusal(_("The ratings of %s give no chances to test.") % ladder)
    with snapshot():
        played = read_ladder(ladder)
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
