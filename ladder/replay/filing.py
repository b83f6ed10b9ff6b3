"""From games in rating order to each player's own run of entries."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladder.replay.histories import (
    ENTRY,
    MEETING,
    Histories,
    Packed,
    bounds_of,
    opaque,
    opposed,
    verdict,
)
from ladder.replay.reading import Played
from ladder.systems.base import System
from ladder.systems.table import Ints, Rated, Table

SEATS_AT_A_TIME = 10_000  # Slices stay in the processor's cache, and keep memory flat.


def file_by_player(system: System, played: Played, rated: Rated, opening: Packed) -> Histories:
    table, players = played.table, played.players
    sides = np.where(table.per_seat(played.forfeits), 0, table.side)
    results = system.results(table)

    # NumPy sorts 16-bit numbers by radix, which is several times faster.
    order = np.argsort(table.player.astype(np.min_scalar_type(len(players))), kind="stable")
    entries = _entries(
        order,
        at=table.per_seat(table.at),
        game=table.per_seat(played.game_ids),
        event=table.per_seat(played.event_ids),
        rating=rated.rating,
        deviation=rated.deviation,
        volatility=rated.volatility,
        part=np.broadcast_to(system.parts(table), len(order)),
        side=sides,
        result=results,
        rated=system.rated_seats(table),
    )
    entries["opponents"], meetings = _meetings(table, order, players[table.player], sides, results)
    bounds = bounds_of(np.bincount(table.player, minlength=len(players)))
    return Histories(players, opening, bounds, entries, meetings)


def _entries(order: Ints, **columns: NDArray[Any]) -> Packed:
    """Packs columns of seats into entries, and puts those in `order`."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    entries = np.empty(len(order), ENTRY)
    for start in range(0, len(order), SEATS_AT_A_TIME):
        seats = slice(start, start + SEATS_AT_A_TIME)
        packed = np.empty(len(places[seats]), ENTRY)
        for name, column in columns.items():
            packed[name] = column[seats]
        opaque(entries).put(places[seats], opaque(packed))
    return entries


def _meetings(
    table: Table, order: Ints, ids: Ints, sides: Ints, results: Ints
) -> tuple[Ints, Ints]:
    """For the seats in `order`: how many opponents each had, and the meetings with them."""
    # One number for each seat, and one for its game, so that a pair costs a single look-up.
    tags = (ids.astype(MEETING) << 4) | (sides * 4 + results).astype(MEETING)
    spans = table.per_seat(table.bounds[:-1] << 8 | np.diff(table.bounds))
    kinds = np.arange(16)
    verdicts = verdict(kinds[:, None] % 4, kinds % 4) * opposed(kinds[:, None] // 4, kinds // 4)
    verdicts = verdicts.astype(np.uint8).ravel()

    counts, meetings = [np.empty(0, np.uint8)], [np.empty(0, MEETING)]
    for start in range(0, len(order), SEATS_AT_A_TIME):
        seats = order[start : start + SEATS_AT_A_TIME]
        first_seats, sizes = np.divmod(spans.take(seats), 256)
        pairs = bounds_of(sizes)
        others = tags.take(np.repeat(first_seats - pairs[:-1], sizes) + np.arange(pairs[-1]))
        own = np.repeat((tags.take(seats) & 15).astype(np.uint8) << 4, sizes)
        outcomes = verdicts.take(own | (others & 15).astype(np.uint8))
        met = outcomes > 0
        counts.append(np.add.reduceat(met, pairs[:-1], dtype=np.uint8))
        meetings.append(((others >> 4 << 2) | outcomes).compress(met))
    return np.concatenate(counts), np.concatenate(meetings)
