"""Glicko-2, rated game by game.

The steps are those of Mark Glickman's "Example of the Glicko-2 system" (2022), except that
deviation grows with the time since a player's last game instead of once a period.
"""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import DAY, NEVER, Floats, Ints
from ladder.formulas.base import Rated, Ratings
from ladder.formulas.compiling import compilable
from ladder.kinds.two_sides import SIDE_1_SCORES

SCALE = 173.7178
TOLERANCE = 1e-6
MOST_ITERATIONS = 100
LEAST_CHANCE = 1e-12  # E·(1 − E) would round to 0 at a gap near 6,500 points.


class Duels(NamedTuple):
    at: Ints
    k: Floats
    outcome: Ints
    first: Ints
    gammon: Ints
    length: Ints  # 0 for none.
    player: Ints  # Two for each game.


class Constants(NamedTuple):
    start_deviation: float
    min_deviation: float
    max_volatility: float
    tau: float
    periods_per_day: float
    min_rating: float
    max_change: float
    usual_length: float
    advantage: float  # In rating points.


class Step(NamedTuple):
    """One player's side of one game."""

    expected: float
    change: float  # Before K and the limits.
    rating: float
    deviation: float
    volatility: float


@compilable
def aged(deviation: float, volatility: float, rated_at: int, now: int, rules: Constants) -> float:
    if rated_at == NEVER or now <= rated_at:
        return deviation
    periods = (now - rated_at) / DAY * rules.periods_per_day
    variance = deviation**2 + periods * (volatility * SCALE) ** 2
    return min(math.sqrt(variance), rules.start_deviation)


@compilable
def damping(deviation: float) -> float:
    """Glickman's g."""
    return 1 / math.sqrt(1 + deviation**2 * (3 / (SCALE * math.pi) ** 2))


@compilable
def expected_score(lead: float, g: float) -> float:
    chance = 1 / (1 + math.exp(min(-g * lead / SCALE, 100.0)))
    return min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE)


@compilable
def win_chance(lead: float, deviation: float, other_deviation: float) -> float:
    return expected_score(lead, damping(math.sqrt(deviation**2 + other_deviation**2)))


def win_chances(ratings: Floats, deviations: Floats) -> Floats:
    """`win_chance` for every two at once. A field of 512 has 130,000 pairs."""
    variances = np.add.outer(deviations**2, deviations**2)
    g = 1 / np.sqrt(1 + variances * (3 / (SCALE * math.pi) ** 2))
    chances: Floats = (1 + np.tanh(g * np.subtract.outer(ratings, ratings) / (2 * SCALE))) / 2
    return chances


@compilable
def _volatility_slope(
    exp_x: float, offset: float, delta2: float, spread: float, tau: float
) -> float:
    """Glickman's f(x), given eˣ and x − a."""
    return exp_x * (delta2 - spread - exp_x) / (2 * (spread + exp_x) ** 2) - offset * (1 / tau**2)


@compilable
def next_volatility(phi: float, sigma: float, delta: float, v: float, tau: float) -> float:
    """Step 5, by the Illinois method.

    x is counted from Glickman's a = ln σ², and each point keeps its eˣ, which saves a log and
    an exp.
    """
    sigma2, delta2, spread = sigma**2, delta**2, phi**2 + v
    a, exp_a, f_a = 0.0, sigma2, _volatility_slope(sigma2, 0.0, delta2, spread, tau)
    if delta2 > spread:
        exp_b = delta2 - spread
        b = math.log(exp_b / sigma2)
        f_b = -b / tau**2
    else:
        b, exp_b, f_b = 0.0, sigma2, 0.0
        for _ in range(MOST_ITERATIONS):
            b, exp_b = b - tau, exp_b * math.exp(-tau)
            f_b = _volatility_slope(exp_b, b, delta2, spread, tau)
            if f_b >= 0:
                break
    for _ in range(MOST_ITERATIONS):
        if abs(b - a) <= TOLERANCE or f_a == f_b:
            break
        c = a + (a - b) * f_a / (f_b - f_a)
        exp_c = sigma2 * math.exp(c)
        f_c = _volatility_slope(exp_c, c, delta2, spread, tau)
        if f_c * f_b <= 0:
            a, exp_a, f_a = b, exp_b, f_b
        else:
            f_a /= 2
        b, exp_b, f_b = c, exp_c, f_c
    return math.sqrt(exp_a)


@compilable
def step(
    rating: float,
    deviation: float,
    volatility: float,
    lead: float,
    other_deviation: float,
    score: float,
    weight: float,
    c: float,
    k: float,
    rules: Constants,
) -> Step:
    """`lead` is as `face_off` gives it, `weight` is 2 for a gammon, and `c` is the `stretch`."""
    phi = deviation / SCALE
    damped = damping(c * other_deviation)
    expected, g = expected_score(lead, damped), c * damped
    information = weight * g**2 * expected * (1 - expected)
    surprise = weight * g * (score - expected)
    v = 1 / information
    sigma = next_volatility(phi, volatility, v * surprise, v, rules.tau)
    variance = phi**2 / (1 + phi**2 * information)
    change = SCALE * variance * surprise
    limited = min(max(k * change, -rules.max_change), rules.max_change)
    return Step(
        expected,
        change,
        max(rating + limited, rules.min_rating),
        min(max(SCALE * math.sqrt(variance), rules.min_deviation), rules.start_deviation),
        min(sigma, rules.max_volatility),
    )


@compilable
def stretch(games: Duels, game: int, rules: Constants) -> float:
    """How much more a gap in ratings tells in this match than in one of the usual length."""
    return math.sqrt(games.length[game] / rules.usual_length) if games.length[game] else 1.0


@compilable
def face_off(
    games: Duels, game: int, ratings: Ratings, rules: Constants
) -> tuple[float, float, float]:
    """Side 1's stretched lead with the advantage, and both deviations aged to the game."""
    one, two = games.player[2 * game], games.player[2 * game + 1]
    now, first = games.at[game], games.first[game]
    advantage = rules.advantage if first == 1 else -rules.advantage if first == 2 else 0.0
    return (
        stretch(games, game, rules) * (ratings.rating[one] - ratings.rating[two]) + advantage,
        aged(ratings.deviation[one], ratings.volatility[one], ratings.rated_at[one], now, rules),
        aged(ratings.deviation[two], ratings.volatility[two], ratings.rated_at[two], now, rules),
    )


@compilable
def play(games: Duels, game: int, ratings: Ratings, rules: Constants) -> tuple[Step, Step]:
    one, two = games.player[2 * game], games.player[2 * game + 1]
    lead, aged_1, aged_2 = face_off(games, game, ratings, rules)
    score, k = SIDE_1_SCORES[games.outcome[game]], games.k[game]
    weight, c = 2.0 if games.gammon[game] else 1.0, stretch(games, game, rules)
    rating, volatility = ratings.rating, ratings.volatility
    return (
        step(rating[one], aged_1, volatility[one], lead, aged_2, score, weight, c, k, rules),
        step(rating[two], aged_2, volatility[two], -lead, aged_1, 1 - score, weight, c, k, rules),
    )


def rate_games(games: Duels, ratings: Ratings, rules: Constants, rated: Rated) -> None:
    for game in range(len(games.at)):
        if len(rated.chance):
            lead, deviation_1, deviation_2 = face_off(games, game, ratings, rules)
            c = stretch(games, game, rules)
            rated.chance[game] = win_chance(lead, c * deviation_1, c * deviation_2)
        if games.k[game] > 0:
            seat = 2 * game
            for after in play(games, game, ratings, rules):
                player = games.player[seat]
                ratings.rating[player] = after.rating
                ratings.deviation[player] = after.deviation
                ratings.volatility[player] = after.volatility
                ratings.rated_at[player] = games.at[game]
                seat += 1
        for seat in range(2 * game, 2 * game + 2):
            player = games.player[seat]
            rated.rating[seat] = ratings.rating[player]
            rated.deviation[seat] = ratings.deviation[player]
            rated.volatility[seat] = ratings.volatility[player]
