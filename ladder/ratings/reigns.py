"""Who was number one, and when. A player counts from their first rated game."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.arrays import DAY, FOREVER, NEVER, Floats, Ints
from ladder.ratings.feats import Stretch
from ladder.ratings.rankings import current_ranking


class Reign(NamedTuple):
    player: int
    since: int
    until: int  # FOREVER while it lasts.


class Claims(NamedTuple):
    """Each rating that had a rank, with the positions in a stretch's times between which it did."""

    player: Ints
    rating: Floats
    start: Ints
    end: Ints


def reigns_through(stretch: Stretch, known: list[Reign]) -> list[Reign]:
    """`known` holds up to the stretch's start. Players who share first place each have a reign."""
    times = [*stretch.times.tolist(), FOREVER]
    parts = [
        Reign(player, since, until if until < stretch.cut else times[0])
        for player, since, until in known
        if since < stretch.cut
    ]
    parts += (Reign(pk, times[start], times[end]) for pk, start, end in _at_the_top(stretch))
    reigns: list[Reign] = []
    for part in sorted(parts):
        if reigns and (reigns[-1].player, reigns[-1].until) == (part.player, part.since):
            part = reigns.pop()._replace(until=part.until)
        reigns.append(part)
    return reigns


def _at_the_top(stretch: Stretch) -> Iterator[tuple[int, int, int]]:
    claims = _claims(stretch)
    top = _highest_at_each_time(claims, len(stretch.times))
    starts = np.flatnonzero(top != np.r_[np.nan, top[:-1]]).tolist()
    spans = defaultdict(list)
    for start, end in zip(starts, [*starts[1:], len(top)], strict=False):
        spans[float(top[start])].append((start, end))
    likely = np.isin(claims.rating, list(spans))
    for player, rating, start, end in zip(*(c[likely].tolist() for c in claims), strict=True):
        for top_start, top_end in spans[rating]:
            if top_start < end and start < top_end:
                yield player, max(start, top_start), min(end, top_end)


def _claims(stretch: Stretch) -> Claims:
    """A rating has its rank until its player's next rated game, or until they become idle."""
    ranking, histories, times = current_ranking(stretch.scope), stretch.histories, stretch.times
    opening = ranking.now.copy()
    opening[np.searchsorted(ranking.players, histories.players)] = histories.records(
        histories.stops_after(stretch.cut - 1)
    )
    was_ranked = (opening["rated_at"] != NEVER) & (opening["games"] >= ranking.established_games)
    order = np.argsort(np.r_[ranking.players, stretch.player], kind="stable")
    player = np.r_[ranking.players, stretch.player][order]
    rating = np.r_[opening["rating"], stretch.rating][order]
    is_ranked = np.r_[was_ranked, stretch.is_established][order]
    start = np.r_[np.zeros(len(opening), np.int64), stretch.tick][order]
    end = np.where(np.diff(player, append=0) == 0, np.roll(start, -1), len(times))
    if ranking.idle_days:
        lapses = [
            np.searchsorted(times, rated_at + ranking.idle_days * DAY, "right")
            for rated_at in (opening["rated_at"], times)
        ]
        end = np.minimum(end, np.r_[lapses[0], lapses[1][stretch.tick]][order])
    kept = is_ranked & (start < end)
    return Claims(player[kept], rating[kept], start[kept], end[kept])


def _highest_at_each_time(claims: Claims, count: int) -> Floats:
    """Two blocks of 2ⁿ times cover any claim. Each size of block hands down to half its size."""
    top, powers = np.full(count, -np.inf), np.log2(claims.end - claims.start).astype(np.int8)
    for power in range(int(powers.max(initial=-1)), -1, -1):
        size, own = 2**power, np.flatnonzero(powers == power)
        top[size:] = np.maximum(top[size:], top[:-size])
        np.maximum.at(top, claims.start[own], claims.rating[own])
        np.maximum.at(top, claims.end[own] - size, claims.rating[own])
    return top
