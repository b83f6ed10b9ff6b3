"""Each player's chance to win a bracket from where it stands. It is the same each time."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from core.arrays import Floats
from tournaments.brackets.layouts import Feed, Part, Source
from tournaments.brackets.playing import NOBODY, Bracket, Match

MOST_ENUMERATED = 14  # With no more matches to come, every outcome is tried.
MOST_RUNS = 40_000
MOST_SIMULATED = 4_000_000  # Matches, in all runs together.

# For a round's key, the chance that the player of each row beats the player of each column.
Odds = Callable[[str], Floats]


def chances_to_win(bracket: Bracket, players: Sequence[int], odds: Odds) -> dict[int, float]:
    """`players` are the bracket's contenders, in the order of the rows of `odds`."""
    if not players:
        return {}
    forecast = Forecast(bracket, players, odds)
    has_second_lives = bracket.final.plan.part == Part.RESET
    chances = forecast.by_playing_out() if has_second_lives else forecast.exactly()
    return dict(zip(players, chances.tolist(), strict=False))


class Forecast:
    """Players are indexes. One more stands for a bye or a withdrawal, and always loses."""

    def __init__(self, bracket: Bracket, players: Sequence[int], odds: Odds) -> None:
        self.bracket, self.nobody = bracket, len(players)
        self.indexes: dict[int | None, int] = {pk: index for index, pk in enumerate(players)}
        self.odds = cache(lambda key: np.pad(odds(key), (0, 1), constant_values=((0, 0), (0, 1))))
        self.open = [
            (Feed(number, position), match)
            for number, matches in bracket.rounds.items()
            for position, match in enumerate(matches)
            if not match.is_decided and match.plan.part != Part.THIRD_PLACE
        ]

    def _sides(self, match: Match, found: dict[Source, Any], known: Callable[[int], Any]) -> Any:
        return (
            found[source] if player is None else known(self.indexes.get(player, self.nobody))
            for source, player in zip(match.sources, match.players, strict=True)
        )

    def exactly(self) -> Floats:
        """In single elimination, who comes from one half has no bearing on the other."""
        found: dict[Source, Floats] = {}
        certainties = np.eye(self.nobody + 1)
        for feed, match in self.open:
            one, other = self._sides(match, found, certainties.__getitem__)
            left, right = np.flatnonzero(one), np.flatnonzero(other)
            meetings = np.outer(one[left], other[right])
            wins = meetings * self.odds(match.plan.key)[np.ix_(left, right)]
            found[feed] = winner = np.zeros(self.nobody + 1)
            winner[left] += wins.sum(axis=1)
            winner[right] += (meetings - wins).sum(axis=0)
        return winner

    def by_playing_out(self) -> Floats:
        """Many runs side by side: one for each outcome if they are few, and otherwise a sample."""
        count = sum(NOBODY not in match.players for _feed, match in self.open)
        is_exact = count <= MOST_ENUMERATED
        runs = 2**count if is_exact else min(MOST_SIMULATED // count, MOST_RUNS)
        weights, outcomes, luck = np.ones(runs), np.arange(runs), np.random.default_rng(0)
        found: dict[Source, Any] = {}
        unbeaten = None
        for feed, match in self.open:
            one, other = self._sides(match, found, int)
            chance = self.odds(match.plan.key)[one, other]
            if match.plan.part == Part.RESET and unbeaten is not None:
                chance = np.where(other == unbeaten, 0, chance)
            if NOBODY in match.players:
                wins = chance > 0
            elif is_exact:
                outcomes, wins = np.divmod(outcomes, 2)
                weights *= np.where(wins, chance, 1 - chance)
            else:
                wins = luck.random(runs) < chance
            found[feed] = winner = np.where(wins, one, other)
            found[feed._replace(is_loser=True)] = one + other - winner
            unbeaten = one
        totals = np.bincount(np.broadcast_to(winner, runs), weights, self.nobody + 1)
        return totals / float(weights.sum())
