"""Splitting players into two teams whose mean ratings are as near as can be. No Django."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

MOST_SEARCHED = 14  # Players whose every split is tried: 1,716 of them.


class Split(NamedTuple):
    gap: float  # Between the teams' mean ratings.
    one: frozenset[int]
    other: frozenset[int]


def even_splits(ratings: Mapping[int, float]) -> list[Split]:
    """Ways to halve an even number of players, given by id, with the most even first.

    For more than `MOST_SEARCHED` they are a split that no exchange improves, and its neighbours.
    """
    players = sorted(ratings, key=lambda pk: -ratings[pk])

    def split(team: frozenset[int]) -> Split:
        rest = frozenset(players) - team
        own, theirs = (fmean([ratings[pk] for pk in each]) for each in (team, rest))
        return Split(abs(own - theirs), team, rest)

    def exchanges(start: Split) -> Iterator[Split]:
        return (split(start.one - {out} | {new}) for out in start.one for new in start.other)

    if len(players) <= MOST_SEARCHED:
        partners = combinations(players[1:], len(players) // 2 - 1)
        splits = [split(frozenset([players[0], *others])) for others in partners]
    else:
        best = split(frozenset(players[::2]))
        while (better := min(exchanges(best), key=lambda each: each.gap)).gap < best.gap:
            best = better
        splits = [best, *exchanges(best)]
    return sorted(splits, key=lambda each: each.gap)
