"""The order in which a file has its games rated, and where they go among the stored ones."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter, itemgetter

import numpy as np

from core.arrays import Flags, Ints
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.digests import TIME, Digests

# A sheet's games of one time, in its order, each with whether it has yet to find its place.
SheetOrder = list[tuple[int, bool]]


def rating_order(rows: Sequence[ImportedGame], digests: Digests) -> Ints:
    """Each row's place in the order of rating.

    Rounds order a tournament's games of one time among themselves, and say nothing of others.
    """
    ranks = np.fromiter(map(attrgetter("rank"), rows), np.int64)
    times, tournaments = digests[TIME], digests["tournament"]
    turns = np.empty(len(rows), np.int32)
    turns[np.argsort(times, kind="stable")] = np.arange(len(rows))
    if ranks.any():
        turns[np.lexsort((ranks, tournaments, times))] = turns[np.lexsort((tournaments, times))]
    return turns


def moved_rows(groups: Ints, turns: Ints, earlier_turns: Ints) -> Ints:
    """The fewest rows that must have moved within their groups to give the new order."""
    order = np.lexsort((turns, groups))
    groups, earlier = groups[order], earlier_turns[order]
    upset = groups[1:][(groups[1:] == groups[:-1]) & (earlier[1:] < earlier[:-1])]
    places = np.flatnonzero(np.isin(groups, upset))
    moved: list[int] = []
    for _group, run in groupby(zip(groups[places], places, strict=True), itemgetter(0)):
        own = [place for _group, place in run]
        moved += np.delete(own, _longest_rise(earlier[own].tolist())).tolist()
    return order[moved]


def _longest_rise(values: list[int]) -> list[int]:
    """The positions of a longest increasing subsequence, by patience sorting."""
    ends: list[int] = []
    before = []
    for place, value in enumerate(values):
        length = bisect_left(ends, value, key=values.__getitem__)
        before.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [place]
    rise = [ends[-1]]
    while before[rise[-1]] >= 0:
        rise.append(before[rise[-1]])
    return rise


def sheet_orders(
    times: Ints, turns: Ints, games: Ints, is_unplaced: Flags
) -> dict[int, SheetOrder]:
    """By time, wherever a row has to find its place among others that are stored."""
    shared = np.intersect1d(times[is_unplaced], times[games > 0])
    rows = np.flatnonzero(np.isin(times, shared) & (games != 0))
    rows = rows[np.argsort(turns[rows])]
    wanted: dict[int, SheetOrder] = {}
    for time, game, unplaced in zip(
        *(c[rows].tolist() for c in (times, games, is_unplaced)), strict=True
    ):
        wanted.setdefault(time, []).append((game, unplaced))
    return wanted


def arranged(games: list[int], wanted: SheetOrder) -> list[int]:
    """The games of one time, with each unplaced one before the next that the sheet has after it.

    The others keep the order that they have on the site.
    """
    places = {game: place for place, game in enumerate(games)}
    wanted = [(game, is_unplaced) for game, is_unplaced in wanted if game in places]
    keys = {game: (place, len(wanted)) for game, place in places.items()}
    waiting: list[tuple[int, int]] = []
    last = 0
    for turn, (game, is_unplaced) in enumerate(wanted):
        if is_unplaced:
            waiting.append((turn, game))
        else:
            keys |= {unplaced: (places[game], own) for own, unplaced in waiting}
            waiting, last = [], max(last, places[game] + 1)
    for turn, game in waiting:
        last = max(last, places[game])
        keys[game] = (last, turn)
    return sorted(games, key=keys.__getitem__)


def in_sheet_order(orders: dict[int, SheetOrder], times: Ints, games: Ints) -> Ints:
    """The positions of games that are in order of time, once each time is `arranged`."""
    order = np.arange(len(games))
    for time, wanted in orders.items():
        start, end = np.searchsorted(times, [time, time + 1])
        places = {game: place for place, game in enumerate(games[start:end].tolist(), start)}
        order[start:end] = [places[game] for game in arranged(list(places), wanted)]
    return order
