"""From games in rating order to each player's own run of entries."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints, Packed, bounds_of
from ladder.formulas.base import Rated
from ladder.kinds.columns import GameColumns, Result
from ladder.models import Ladder
from ladder.replay.histories import ENTRY, MEETING, Histories, opaque
from ladder.replay.picks import OWN_BITS

SEATS_AT_A_TIME = 10_000  # Slices stay in the processor's cache, and keep memory flat.


# What a seat's opponents need to know of it, packed so that a pair costs a single look-up.
TAG = np.dtype([("player", MEETING), ("side", "u1"), ("merit", "u1"), ("unused", "u2")])


def file_by_player(ladder: Ladder, games: GameColumns, rated: Rated, opening: Packed) -> Histories:
    kind, players = ladder.kind, games.players
    sides = np.where(games.per_seat(games.forfeits), 0, games.side)
    results, picks = kind.counted_results(games), games.of_seats.get("pick", 0)

    order = seats_by_player(games)
    entries = packed_in_order(
        order,
        ENTRY,
        at=games.per_seat(games.at),
        game=games.per_seat(games.ids),
        tournament=games.per_seat(games.tournament_ids),
        rating=rated.rating,
        deviation=rated.deviation,
        volatility=rated.volatility,
        part=np.broadcast_to(kind.played_as(games) | picks << OWN_BITS, len(order)),
        side=sides,
        result=results,
        rated=ladder.formula.rated_seats(games),
    )
    tags = np.empty(len(order), TAG)
    tags["player"], tags["side"] = players[games.player], sides
    tags["merit"] = kind.merits(games, results)
    entries["opponents"], meetings = _meetings(games, order, tags.view(np.int64))
    bounds = bounds_of(np.bincount(games.player, minlength=len(players)))
    return Histories(players, opening, bounds, entries, meetings)


def seats_by_player(games: GameColumns) -> Ints:
    # NumPy sorts 16-bit numbers by radix, which is several times faster.
    return np.argsort(games.player.astype(np.min_scalar_type(len(games.players))), kind="stable")


def packed_in_order(order: Ints, dtype: np.dtype[Any], **columns: NDArray[Any]) -> Packed:
    """Packs columns into entries of that type, and puts those in `order`."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    entries = np.empty(len(order), dtype)
    for start in range(0, len(order), SEATS_AT_A_TIME):
        seats = slice(start, start + SEATS_AT_A_TIME)
        packed = np.empty(len(places[seats]), dtype)
        for name, column in columns.items():
            packed[name] = column[seats]
        opaque(entries).put(places[seats], opaque(packed))
    return entries


def _meetings(games: GameColumns, order: Ints, tags: Ints) -> tuple[Ints, Ints]:
    """For the seats in `order`: how many opponents each had, and the meetings with them."""
    spans = games.per_seat(games.bounds[:-1] << 8 | np.diff(games.bounds))
    counts, meetings = [np.empty(0, np.uint8)], [np.empty(0, MEETING)]
    for start in range(0, len(order), SEATS_AT_A_TIME):
        seats = order[start : start + SEATS_AT_A_TIME]
        first_seats, sizes = np.divmod(spans.take(seats), 256)
        pairs, own = bounds_of(sizes), tags.take(seats).view(TAG)
        others = tags.take(np.repeat(first_seats - pairs[:-1], sizes) + np.arange(pairs[-1])).view(
            TAG
        )
        side, other_side = np.repeat(own["side"], sizes), others["side"].copy()
        merit, other_merit = np.repeat(own["merit"], sizes), others["merit"].copy()
        met = (side != other_side) & (np.minimum(side, other_side) > 0)
        results = np.uint8(Result.DRAW) + (merit > other_merit) - (merit < other_merit)
        counts.append(np.add.reduceat(met, pairs[:-1], dtype=np.uint8))
        meetings.append((others["player"] << 2 | results).compress(met))
    return np.concatenate(counts), np.concatenate(meetings)
