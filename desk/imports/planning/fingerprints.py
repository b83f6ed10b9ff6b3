"""Knowing a row again, by two numbers: one for which game it is, and one for how that ended.

They are made from the row as the file has it, so nothing that happens on the site can change them.
They are stored, so this arithmetic has to stay as it is.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from functools import cache
from hashlib import blake2b
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints, Packed
from desk.imports.models import Import
from desk.imports.parsing.games import ImportedGame
from ladder.kinds.base import Kind
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafted import columns_of
from ladder.kinds.drafts import seats_of
from ladder.models import Ladder
from players.spelling import name_key

ROWS_AT_A_TIME = 50_000
# A field that is new to an older kind would change every print of that kind.
PRINTED = ("role", "killed_by_maniac", "population", "place")
STORED = np.dtype([("identity", "<u8"), ("result", "<u8"), ("game", "<i4")])

Hashes = NDArray[np.uint64]


def mixed(*columns: NDArray[Any]) -> Hashes:
    """One number for each row of these columns, by SplitMix64's finaliser."""
    mix = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mix += column.view(np.uint64) if column.itemsize == 8 else column.astype(np.uint64)
        mix += np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mix ^= mix >> np.uint64(shift)
            mix *= np.uint64(factor)
    return mix


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) if text else 0


def _column(rows: Iterable[Any], name: str, change: Callable[[Any], int]) -> Hashes:
    return np.fromiter(map(cache(change), map(attrgetter(name), rows)), np.uint64)


def floats(rows: Iterable[Any], name: str) -> NDArray[np.float64]:
    """With NaN for none."""
    return np.array(list(map(attrgetter(name), rows)), np.float64)


def fingerprints_of(kind: Kind, rows: Sequence[ImportedGame]) -> tuple[Packed, Ints]:
    """For the rows of one table, with "game" still 0, and the times of those rows."""
    prints, times = np.zeros(len(rows), STORED), np.zeros(len(rows), np.int64)
    of_name = cache(lambda label: _digest(name_key(label)))
    for start in range(0, len(rows), ROWS_AT_A_TIME):
        part = slice(start, start + ROWS_AT_A_TIME)
        games = columns_of(kind, some := rows[part])
        names = _column(seats_of(some), "label", of_name)
        prints[part], times[part] = _fingerprints(kind, some, games, names, start), games.at
    return prints, times


def _fingerprints(
    kind: Kind, rows: Sequence[ImportedGame], games: GameColumns, names: Hashes, first_place: int
) -> Packed:
    offsets = _column(rows, "offset", _offset_code)
    # A long game is the same game before and after it ends.
    written = games.of_games.get("started_at", games.at + offsets.astype(np.int64))
    when = np.where(offsets > 0, written, first_place + np.arange(len(rows)))
    occasion = mixed(when, games.per_game(names))
    own_ids = np.fromiter(map(_digest, map(attrgetter("external_id"), rows)), np.uint64)

    scores = floats(seats_of(rows), "score")
    for first, row in zip(games.bounds.tolist(), rows, strict=False):
        if row.written_scores:
            scores[first : first + len(row.seats)] = row.written_scores
    seats = mixed(
        names,
        kind.results(games),
        np.nan_to_num(scores, nan=-0.0),
        games.moved_first,
        *(games.of_seats[name] for name in PRINTED if name in games.of_seats),
    )
    if "bonus" in kind.fields:  # Seats without one keep the print that they always had.
        bonuses = np.nan_to_num(floats(seats_of(rows), "bonus"))
        seats = np.where(bonuses != 0, mixed(seats, bonuses), seats)
    prints = np.zeros(len(rows), STORED)
    prints["identity"] = np.where(own_ids > 0, own_ids, occasion)
    prints["result"] = mixed(
        occasion,
        games.per_game(seats),
        _column(rows, "outcome", lambda outcome: _digest("" if "side" in outcome else outcome)),
        _column(rows, "unrated", _digest),
        _column(rows, "gammon", int),
        np.nan_to_num(floats(rows, "k"), nan=-1),
    )
    # Rows without a length keep the prints that they had before games had one.
    lengths = _column(rows, "length", lambda length: length or 0)
    prints["result"] = np.where(lengths > 0, mixed(prints["result"], lengths), prints["result"])
    return prints


def _offset_code(offset: timedelta | None) -> int:
    """Added to a time, it gives the time as written plus a day. It is 0 for a row without one."""
    return 0 if offset is None else (offset + timedelta(days=1)) // timedelta(microseconds=1)


def stored_fingerprints(ladder: Ladder) -> Packed:
    """Those of the ladder's imports. A later result for a row replaces the earlier one."""
    imports = Import.objects.filter(batch__ladder=ladder, batch__is_published=True)
    blobs = imports.order_by("-pk").values_list("fingerprints", flat=True)
    prints = np.frombuffer(b"".join(blobs), STORED)
    _, latest = np.unique(mixed(prints["identity"], prints["game"]), return_index=True)
    return prints[np.sort(latest)]


def numbered(keys: Hashes) -> Hashes:
    """The keys made distinct: equal ones are told apart by which comes first, second and so on."""
    order = np.argsort(keys, kind="stable")
    repeats = np.empty(len(keys), np.int64)
    repeats[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return mixed(keys, repeats)


def match_keys(keys: Hashes, these: Ints, other_keys: Hashes, those: Ints) -> tuple[Ints, Ints]:
    """Matches some positions in `keys` with some in `other_keys`, each at most once."""
    if not len(these) or not len(those):
        return these[:0], those[:0]
    _, one, other = np.intersect1d(
        numbered(keys[these]), numbered(other_keys[those]), assume_unique=True, return_indices=True
    )
    return these[one], those[other]
