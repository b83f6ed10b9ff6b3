"""Glicko's update, summed over the pairs of a game's sides. All is in rating points.

docs/rating-systems.md numbers the steps.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from core.arrays import DAY, NEVER, Floats, Ints
from ladder.formulas.base import Rated, Ratings
from ladder.formulas.compiling import compilable
from ladder.formulas.glicko2_formula import SCALE, damping, expected_score
from ladder.kinds.drafts import MOST_SEATS

YEAR = 365 * DAY
DUELS_IN_A_PLACE = 3  # One place is one performance, so it says at most this much.
WIDEST_SURPRISE = 3  # In standard deviations, so that a mistyped score does little harm.


class Finishes(NamedTuple):
    bounds: Ints
    at: Ints
    k: Floats
    first: Ints
    player: Ints  # In order of side.
    side: Ints
    place: Ints
    score: Floats  # NaN for none.


class Constants(NamedTuple):
    start_deviation: float
    drift: float
    advantage: float
    points_per_score: float  # Negative where the lower score wins.
    score_noise: float


class Sides(NamedTuple):
    """The working for the game at hand, with a value for each of its sides."""

    start: Ints  # Its first seat. One more value ends the last side.
    rating: Floats
    variance: Floats
    damping: Floats
    surprise: Floats  # U
    information: Floats  # I

    @classmethod
    def blank(cls) -> Self:
        return cls(np.zeros(MOST_SEATS + 1, np.int64), *np.zeros((5, MOST_SEATS)))


@compilable
def aged(deviation: float, rated_at: int, now: int, rules: Constants) -> float:
    if rated_at == NEVER or now <= rated_at:
        return deviation
    variance = deviation**2 + rules.drift**2 * ((now - rated_at) / YEAR)
    return min(math.sqrt(variance), rules.start_deviation)


@compilable
def line_up(
    games: Finishes, game: int, ratings: Ratings, rules: Constants, sides: Sides, rated: Rated
) -> int:
    """Steps 1 and 2. Leaves each seat's aged deviation in `rated`, and counts the sides."""
    count, seat, end = 0, games.bounds[game], games.bounds[game + 1]
    while seat < end:
        start, rating, variance = seat, 0.0, 0.0
        while seat < end and games.side[seat] == games.side[start]:
            player = games.player[seat]
            own = aged(ratings.deviation[player], ratings.rated_at[player], games.at[game], rules)
            rated.deviation[seat] = own
            rating, variance, seat = rating + ratings.rating[player], variance + own**2, seat + 1
        sides.start[count], sides.rating[count] = start, rating / (seat - start)
        sides.variance[count] = variance / (seat - start) ** 2
        sides.damping[count] = damping(math.sqrt(sides.variance[count]))
        count += 1
    sides.start[count] = end
    if count == 2:
        for side in range(count):
            if games.side[sides.start[side]] == games.first[game]:
                sides.rating[side] += rules.advantage
    return count


@compilable
def chance_above(sides: Sides, one: int, other: int) -> float:
    g = damping(math.sqrt(sides.variance[one] + sides.variance[other]))
    return expected_score(sides.rating[one] - sides.rating[other], g)


@compilable
def compare(
    games: Finishes, sides: Sides, one: int, other: int, rules: Constants
) -> tuple[float, float]:
    """Steps 4 and 5: what one side's finish against another adds to its U and I, unweighted."""
    seat, rival = sides.start[one], sides.start[other]
    gap = sides.rating[one] - sides.rating[other]
    lead = (games.score[seat] - games.score[rival]) * rules.points_per_score
    if rules.points_per_score and not math.isnan(lead):
        noise = (rules.score_noise * rules.points_per_score) ** 2 + sides.variance[other]
        limit = WIDEST_SURPRISE * math.sqrt(noise + sides.variance[one])
        return min(max(lead - gap, -limit), limit) / noise, 1 / noise
    place, other_place = games.place[seat], games.place[rival]
    result = 1.0 if place < other_place else 0.0 if place > other_place else 0.5
    expected, slope = expected_score(gap, sides.damping[other]), sides.damping[other] / SCALE
    return slope * (result - expected), slope**2 * expected * (1 - expected)


@compilable
def weigh(games: Finishes, sides: Sides, count: int, rules: Constants) -> None:
    weight = DUELS_IN_A_PLACE / (count + 1)
    for one in range(count):
        surprise = information = 0.0
        for other in range(count):
            if other != one:
                more_surprise, more_information = compare(games, sides, one, other, rules)
                surprise, information = surprise + more_surprise, information + more_information
        sides.surprise[one], sides.information[one] = weight * surprise, weight * information


@compilable
def move(
    games: Finishes, game: int, sides: Sides, side: int, ratings: Ratings, rated: Rated
) -> None:
    """Step 6, for the players of one side."""
    start, end = sides.start[side], sides.start[side + 1]
    caution = 1 + sides.variance[side] * sides.information[side]
    for seat in range(start, end):
        player, variance = games.player[seat], rated.deviation[seat] ** 2
        share = variance / (end - start)
        ratings.rating[player] += games.k[game] * share * sides.surprise[side] / caution
        ratings.deviation[player] = math.sqrt(
            variance - share**2 * sides.information[side] / caution
        )
        ratings.rated_at[player] = games.at[game]


def rate_games(
    games: Finishes, ratings: Ratings, rules: Constants, sides: Sides, rated: Rated
) -> None:
    pair = 0
    for game in range(len(games.at)):
        count = line_up(games, game, ratings, rules, sides, rated)
        if len(rated.chance):
            for one in range(count):
                for other in range(one + 1, count):
                    rated.chance[pair] = chance_above(sides, one, other)
                    pair += 1
        if games.k[game] > 0:
            weigh(games, sides, count, rules)
            for side in range(count):
                move(games, game, sides, side, ratings, rated)
        for seat in range(games.bounds[game], games.bounds[game + 1]):
            rated.rating[seat] = ratings.rating[games.player[seat]]
            rated.deviation[seat] = ratings.deviation[games.player[seat]]
