"""The preset `placings`: Glicko between every pair of a game's sides."""

from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, bounds_of
from core.words import gettext as _, gettext_noop
from ladder.formulas import placings_formula as formula
from ladder.formulas.base import (
    Formula,
    Pairs,
    Past,
    Ranges,
    Rated,
    Ratings,
    Start,
    advantage_points,
    receipt_for,
)
from ladder.formulas.compiling import choose
from ladder.formulas.glicko2_formula import SCALE, win_chance
from ladder.formulas.placings_formula import Finishes, Sides
from ladder.formulas.receipts import NOTICEABLE_RATIO, Receipt
from ladder.kinds.base import side_names
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafts import GameDraft
from ladder.settings import Setting

SCORE_RANGES: Ranges = {"points_per_score": (1e-6, 10_000), "score_noise": (0.001, 1e9)}
FEWEST_SCORED_PAIRS = 100


class PairwiseGlicko(Formula):
    key = "placings"
    title = gettext_noop("Glicko for placings")
    has_deviation = True
    advantage_setting = "first_win_rate"
    own_settings = (
        Setting("start_rating", gettext_noop("Starting rating"), 1500, 0, 100_000),
        Setting("start_deviation", gettext_noop("Starting and highest deviation"), 250, 10, 1000),
        Setting("drift", gettext_noop("Deviation that a year without games adds"), 70, 0, 1000),
        Setting(
            "first_win_rate", gettext_noop("First side’s win rate between equals"), 0.5, 0.05, 0.95
        ),
        Setting(
            "points_per_score",
            gettext_noop("Rating points for each point of lead (0 leaves scores out)"),
            0,
            0,
            SCORE_RANGES["points_per_score"][1],
        ),
        Setting(
            "score_noise",
            gettext_noop("How far a lead varies between equals"),
            10,
            *SCORE_RANGES["score_noise"],
        ),
    )

    @cached_property
    def rules(self) -> formula.Constants:
        settings, sign = self.settings, -1 if self.settings["lower_score_wins"] else 1
        settings = settings | {
            "advantage": advantage_points(settings["first_win_rate"]),
            "points_per_score": sign * settings["points_per_score"],
        }
        return formula.Constants(*(float(settings[name]) for name in formula.Constants._fields))

    @property
    def start(self) -> Start:
        return Start(self.settings["start_rating"], self.settings["start_deviation"])

    def fill(
        self,
        games: GameColumns,
        ratings: Ratings,
        past: Past | None,
        rated: Rated,
        compiled: bool | None,
    ) -> None:
        comparisons = int((np.diff(games.bounds) ** 2).sum()) // 4  # Two cost as much as a seat.
        choose(formula.rate_games, max(comparisons, len(games.player)), compiled)(
            games.pick(Finishes), ratings, self.rules, Sides.blank(), rated
        )

    def aged_deviation(self, deviation: float, volatility: float, rated_at: int, now: int) -> float:
        return formula.aged(deviation, rated_at, now, self.rules)

    def win_chance(self, one: Start, other: Start) -> float:
        return win_chance(one.rating - other.rating, one.deviation, other.deviation)

    def pairs(self, games: GameColumns) -> Pairs:
        game, one, other = _seats_compared(games)
        first = games.first[game]
        advantaged = (first == games.side[one]) + 2 * (first == games.side[other])
        scores = (1 + np.sign(games.place[other] - games.place[one])) / 2
        sides = np.bincount(game[one == games.bounds[game]])[game] + 1
        worth = formula.DUELS_IN_A_PLACE / (sides + 1)
        return Pairs(game, scores, np.where(sides == 2, advantaged, 0), worth)

    def tuning_ranges(self, own_deviations: list[float]) -> Ranges:
        ranges: Ranges = {"start_deviation": (max([20, *own_deviations]), 1000), "drift": (1, 1000)}
        return ranges | (SCORE_RANGES if self.rules.points_per_score else {})

    def counting_scores(self, games: GameColumns) -> Self | None:
        _game, one, other = _seats_compared(games)
        leads = games.score[one] - games.score[other]
        leads = np.abs(leads[~np.isnan(leads)])
        if self.rules.points_per_score or np.count_nonzero(leads) < FEWEST_SCORED_PAIRS:
            return None
        # To begin with, a usual lead stands for as much as the luck in a game without scores.
        usual = float(np.quantile(leads[leads > 0], 2 / 3))
        guess = {"points_per_score": SCALE * np.pi / 3**0.5 / usual, "score_noise": usual}
        return self.adjusted(
            {name: float(f"{np.clip(guess[name], *SCORE_RANGES[name]):.3g}") for name in guess}
        )

    def explain(self, game: GameDraft, games: GameColumns, ratings: Ratings, past: Past) -> Receipt:
        rated = self.rate(games, ratings.copy(), compiled=False)
        receipt, sides = receipt_for(games, ratings, rated.rating), Sides.blank()
        count = formula.line_up(games.pick(Finishes), 0, ratings, self.rules, sides, rated)
        seats, k = sides.start[:count], float(games.k[0])
        receipt.deviations = rated.deviation.tolist()
        receipt.columns = [side_names(game, side) for side in games.side[seats]]
        chances = _chances(sides, count)
        receipt.chances_above = np.where(np.eye(count), np.array(None), chances).tolist()
        if count == 2:
            receipt.chances = chances.sum(axis=1).tolist()
        if not k:
            return receipt

        if count == 2 and game.first and self.rules.advantage:
            points = np.where(games.side[seats] == game.first, 1, -1) * self.rules.advantage
            receipt.add("first_move", _("First move, counted in the odds"), [*points], "{:+.1f}")
        places = games.place[seats]
        beaten = ((1 + np.sign(places - places[:, None])) / 2).sum(axis=1) - 0.5
        receipt.add("expected", _("Expected to finish above"), [*chances.sum(axis=1)], "{:.2f}")
        receipt.add("result", _("Finished above"), [*beaten])
        self._explain_scores(receipt, games.score[seats], sides.rating[:count])
        if k != 1:
            receipt.add("k", _("K"), [k] * count, "× {:g}")
        if max(receipt.deviations) > NOTICEABLE_RATIO * min(receipt.deviations):
            receipt.notes.append(_("The less certain a player’s rating was, the further it moved."))
        return receipt

    def _explain_scores(self, receipt: Receipt, scores: Floats, ratings: Floats) -> None:
        has_score = ~np.isnan(scores)
        if not self.rules.points_per_score or (count := has_score.sum()) < 2:
            return

        def leads(values: Floats) -> list[float]:
            return [
                *np.where(has_score, values - values[has_score].mean(), 0) * count / (count - 1)
            ]

        expected = leads(ratings / self.rules.points_per_score)
        receipt.add("expected_lead", _("Expected lead"), expected, "{:+.1f}")
        receipt.add("lead", _("Lead"), leads(scores), "{:+.1f}")
        receipt.notes.append(_("A lead is a side’s score less the mean of the others’."))
        receipt.notes.append(
            _("Scores count here, so a win by less than was expected can cost points.")
        )


def _chances(sides: Sides, count: int) -> Floats:
    """That the side of each row finishes above the side of each column."""
    chances = np.zeros((count, count))
    for one, other in combinations(range(count), 2):
        chances[one, other] = formula.chance_above(sides, one, other)
        chances[other, one] = 1 - chances[one, other]
    return chances


def _seats_compared(games: GameColumns) -> tuple[Ints, Ints, Ints]:
    """Each pair of sides in the order of the loop: its game, and the first seat of each side."""
    game = games.per_seat(np.arange(len(games)))
    leading = np.flatnonzero(np.diff(game * 256 + games.side, prepend=-1))
    ends = np.searchsorted(leading, games.bounds[game[leading] + 1])
    later = ends - np.arange(len(leading)) - 1
    one = np.repeat(np.arange(len(leading)), later)
    other = one + 1 + np.arange(len(one)) - bounds_of(later)[one]
    return game[leading[one]], leading[one], leading[other]
