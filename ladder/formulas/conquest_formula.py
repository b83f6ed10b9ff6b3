"""The gains of a many-sided 4X game, as the Galaxy rating publishes them.

R = ((((S−W)+1)/N)/√W − 1/N) · (0.23·√N·(S/N)) · ((N/100·10)/V) · 10
B = ((((S−W−T)+1)/N)/√W − 1/N) · (0.23·√N·(S/N)) · 10 · ((A/(L/100))/100)
"""

import math
from typing import NamedTuple

from core.arrays import NEVER, Floats, Ints
from ladder.formulas.base import Rated, Ratings, Total
from ladder.formulas.compiling import compilable
from ladder.kinds.conquest import DROPPED, SURVIVOR, WINNER

HIGHEST_RATING = 1e12


class Races(NamedTuple):
    at: Ints
    k: Floats
    bounds: Ints
    player: Ints
    side: Ints
    population: Ints


class SignUps(NamedTuple):
    """The ratings that go into each game. The loop fills in those it passes on its way."""

    rating: Floats  # For each seat.
    mean: Floats  # For each game: the ladder's mean rating at its start.
    # Seats in the order in which they signed up, and the number of games that had ended by then.
    seats: Ints
    seats_due: Ints
    start_due: Ints  # For each game, the games that had ended by its start; −1 if `mean` is known.
    mean_before: Floats  # For each game, the mean just before it ended.


class Working(NamedTuple):
    races: int  # N
    winners: int  # V
    strength: float  # S
    winners_strength: float  # W
    survivors_strength: float  # T
    winners_population: float  # L
    winner_gain: float  # R
    survivor_gain: float  # B, for a population of L.


@compilable
def mean_of(total: float, veterans: int) -> float:
    return total / veterans if veterans else 1.0


@compilable
def strength(rating: float, mean: float, relative: bool) -> float:
    """What a rating at sign-up adds to S, and to W or T."""
    return max(rating / mean, 1.0) if relative else rating


@compilable
def weigh(games: Races, game: int, signups: SignUps, relative: bool) -> Working:
    n = v = 0
    s = w = t = population = 0.0
    for seat in range(games.bounds[game], games.bounds[game + 1]):
        fate = games.side[seat]
        if fate == DROPPED:
            continue
        rating = strength(signups.rating[seat], signups.mean[game], relative)
        n += 1
        s += rating
        if fate == WINNER:
            v += 1
            w += rating
            population += games.population[seat]
        elif fate == SURVIVOR:
            t += rating
    if not v:
        return Working(n, v, s, w, t, population, 0.0, 0.0)
    field = 0.23 * math.sqrt(n) * (s / n)
    winner = ((s - w + 1) / n / math.sqrt(w) - 1 / n) * field * (n / 10 / v) * 10
    survivor = ((s - w - t + 1) / n / math.sqrt(w) - 1 / n) * field * 10
    return Working(n, v, s, w, t, population, max(winner, 0.0), max(survivor, 0.0))


@compilable
def gain(working: Working, fate: int, population: int) -> float:
    if fate == WINNER and population > 0:
        return working.winner_gain
    if fate == SURVIVOR:
        return working.survivor_gain * population / working.winners_population
    return 0.0


def rate_games(
    games: Races, ratings: Ratings, opening: Total, signups: SignUps, relative: bool, rated: Rated
) -> int:
    """Returns the game that took a rating past the highest, or −1."""
    total, veterans = opening
    waiting = 0
    for game in range(len(games.at)):
        while waiting < len(signups.seats) and signups.seats_due[waiting] <= game:
            seat = signups.seats[waiting]
            signups.rating[seat] = ratings.rating[games.player[seat]]
            waiting += 1
        signups.mean_before[game] = mean_of(total, veterans)
        if signups.start_due[game] >= 0:
            signups.mean[game] = signups.mean_before[signups.start_due[game]]

        working = weigh(games, game, signups, relative)
        for seat in range(games.bounds[game], games.bounds[game + 1]):
            player = games.player[seat]
            if games.k[game] > 0 and games.side[seat] != DROPPED:
                if ratings.rated_at[player] == NEVER:
                    total += ratings.rating[player]
                    veterans += 1
                change = games.k[game] * gain(working, games.side[seat], games.population[seat])
                total += change
                ratings.rating[player] += change
                ratings.rated_at[player] = games.at[game]
                if ratings.rating[player] > HIGHEST_RATING:
                    return game
            rated.rating[seat] = ratings.rating[player]
        rated.totals[game, 0], rated.totals[game, 1] = total, veterans
    return -1
