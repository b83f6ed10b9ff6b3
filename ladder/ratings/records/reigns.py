"""Who was number one, and when. A player counts from their first rated game."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.arrays import DAY, FOREVER, NEVER, Floats, Ints
from ladder.ratings.rankings import current_ranking
from ladder.ratings.records.feats import RatedSeats


class Reign(NamedTuple):
    player: int
    since: int
    until: int  # FOREVER while it lasts.


class RankedSpans(NamedTuple):
    """Each rating that had a rank, with the positions in the seats' times between which it did."""

    player: Ints
    rating: Floats
    start: Ints
    end: Ints


def reigns_through(seats: RatedSeats, known: list[Reign]) -> list[Reign]:
    """`known` holds up to the seats' `cut`. Players who share first place each have a reign."""
    times = [*seats.times.tolist(), FOREVER]
    parts = [
        Reign(player, since, until if until < seats.cut else times[0])
        for player, since, until in known
        if since < seats.cut
    ]
    parts += (Reign(pk, times[start], times[end]) for pk, start, end in _at_the_top(seats))
    reigns: list[Reign] = []
    for part in sorted(parts):
        if reigns and (reigns[-1].player, reigns[-1].until) == (part.player, part.since):
            part = reigns.pop()._replace(until=part.until)
        reigns.append(part)
    return reigns


def _at_the_top(seats: RatedSeats) -> Iterator[tuple[int, int, int]]:
    spans = _ranked_spans(seats)
    top = _highest_at_each_time(spans, len(seats.times))
    starts = np.flatnonzero(top != np.r_[np.nan, top[:-1]]).tolist()
    periods = defaultdict(list)
    for start, end in zip(starts, [*starts[1:], len(top)], strict=False):
        periods[float(top[start])].append((start, end))
    likely = np.isin(spans.rating, list(periods))
    for player, rating, start, end in zip(*(c[likely].tolist() for c in spans), strict=True):
        for top_start, top_end in periods[rating]:
            if top_start < end and start < top_end:
                yield player, max(start, top_start), min(end, top_end)


def _ranked_spans(seats: RatedSeats) -> RankedSpans:
    """A rating has its rank until its player's next rated game, or until they become idle."""
    ranking, histories, times = current_ranking(seats.scope), seats.histories, seats.times
    opening = ranking.now.copy()
    opening[np.searchsorted(ranking.players, histories.players)] = histories.records(
        histories.stops_after(seats.cut - 1)
    )
    was_ranked = (opening["rated_at"] != NEVER) & ranking.eligibility.is_established(opening)
    order = np.argsort(np.r_[ranking.players, seats.player], kind="stable")
    player = np.r_[ranking.players, seats.player][order]
    rating = np.r_[opening["rating"], seats.rating][order]
    is_ranked = np.r_[was_ranked, seats.is_established][order]
    start = np.r_[np.zeros(len(opening), np.int64), seats.tick][order]
    end = np.where(np.diff(player, append=0) == 0, np.roll(start, -1), len(times))
    if idle_days := ranking.eligibility.idle_days:
        lapses = [
            np.searchsorted(times, rated_at + idle_days * DAY, "right")
            for rated_at in (opening["rated_at"], times)
        ]
        end = np.minimum(end, np.r_[lapses[0], lapses[1][seats.tick]][order])
    kept = is_ranked & (start < end)
    return RankedSpans(player[kept], rating[kept], start[kept], end[kept])


def _highest_at_each_time(spans: RankedSpans, count: int) -> Floats:
    """Two blocks of 2ⁿ times cover any span. Each size of block hands down to half its size."""
    top, powers = np.full(count, -np.inf), np.log2(spans.end - spans.start).astype(np.int8)
    for power in range(int(powers.max(initial=-1)), -1, -1):
        size, own = 2**power, np.flatnonzero(powers == power)
        top[size:] = np.maximum(top[size:], top[:-size])
        np.maximum.at(top, spans.start[own], spans.rating[own])
        np.maximum.at(top, spans.end[own] - size, spans.rating[own])
    return top
