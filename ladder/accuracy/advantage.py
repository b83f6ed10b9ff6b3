"""What moving first, or being the town, is worth between equals."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from ladder.ratings.backtests import Backtest, has_winner

FEWEST_GAMES = 30
STRETCH = 100
LOPSIDED = 0.95
HALVINGS = 30
WIDEST_SHIFT = 10.0  # In log-odds.
ERRORS_IN_95_PER_CENT = 1.96


@dataclass(frozen=True)
class Advantage:
    games: int
    score: float  # The advantaged side's mean, whoever played.
    win_rate: float  # The same, allowing for the ratings.
    margin: float


def _for_advantaged_side(backtest: Backtest, side_1_values: Floats) -> Floats:
    sides = backtest.advantaged_sides
    return np.where(sides == 1, side_1_values, 1 - side_1_values)[sides > 0]


def obstacle(backtest: Backtest) -> str:
    """Why the advantage cannot be measured, if it cannot: "unknown" or "listing"."""
    scores = _for_advantaged_side(backtest, backtest.scores)
    wins = scores[has_winner(scores)]
    if len(wins) < FEWEST_GAMES:
        return "unknown"
    if "first" not in backtest.games.of_games:
        return ""
    # No first move wins nearly every game of a long stretch, but a sheet that lists the winner
    # first makes it seem to. One such sheet among honest results would skew the whole.
    stretch = min(STRETCH, len(wins))
    shares = np.convolve(wins, np.ones(stretch), "valid") / stretch
    return "listing" if max(shares.max(), 1 - shares.min()) >= LOPSIDED else ""


def measure_advantage(backtest: Backtest, chances: Floats) -> Advantage:
    """Shifts every prediction's log-odds alike, until they expect the score that was made."""
    scores = _for_advantaged_side(backtest, backtest.scores)
    odds_against = 1 / _for_advantaged_side(backtest, chances) - 1
    low, high = -WIDEST_SHIFT, WIDEST_SHIFT
    for _ in range(HALVINGS):  # By hand, because a web process should not have to load SciPy.
        shift = (low + high) / 2
        expected = 1 / (1 + odds_against * math.exp(-shift))
        low, high = (shift, high) if expected.sum() < scores.sum() else (low, shift)

    assumed = backtest.formula.settings[backtest.formula.advantage_setting]
    win_rate = 1 / (1 + (1 / assumed - 1) * math.exp(-shift))
    error = np.linalg.norm(scores - expected) / (expected * (1 - expected)).sum()
    margin = ERRORS_IN_95_PER_CENT * error * win_rate * (1 - win_rate)
    return Advantage(len(scores), float(scores.mean()), win_rate, float(margin))
