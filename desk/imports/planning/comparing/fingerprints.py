"""How earlier versions knew a row again: one number for which game it is, and one for its result.

Their imports have stored these, so this arithmetic has to stay as it is.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np

from core.arrays import Packed
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.digests import floats, offset_code
from desk.imports.planning.hashes import Hashes, digest, mixed
from ladder.kinds.base import Kind
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafted import columns_of
from ladder.kinds.drafts import seats_of
from players.spelling import name_key

ROWS_AT_A_TIME = 50_000
# A field that is new to an older kind would change every print of that kind.
PRINTED = ("role", "killed_by_maniac", "population", "place")
STORED = np.dtype([("identity", "<u8"), ("result", "<u8"), ("game", "<i4")])


def _column(rows: Iterable[Any], name: str, change: Callable[[Any], int]) -> Hashes:
    return np.fromiter(map(cache(change), map(attrgetter(name), rows)), np.uint64)


def fingerprints_of(kind: Kind, rows: Sequence[ImportedGame]) -> Packed:
    """For the rows of one table, with "game" still 0."""
    prints = np.zeros(len(rows), STORED)
    of_name = cache(lambda label: digest(name_key(label)))
    for start in range(0, len(rows), ROWS_AT_A_TIME):
        part = slice(start, start + ROWS_AT_A_TIME)
        games = columns_of(kind, some := rows[part])
        names = _column(seats_of(some), "label", of_name)
        prints[part] = _fingerprints(kind, some, games, names, start)
    return prints


def _fingerprints(
    kind: Kind, rows: Sequence[ImportedGame], games: GameColumns, names: Hashes, first_place: int
) -> Packed:
    offsets = _column(rows, "offset", offset_code)
    # A long game is the same game before and after it ends.
    written = games.of_games.get("started_at", games.at + offsets.astype(np.int64))
    when = np.where(offsets > 0, written, first_place + np.arange(len(rows)))
    occasion = mixed(when, games.per_game(names))
    own_ids = np.fromiter(map(digest, map(attrgetter("external_id"), rows)), np.uint64)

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
        _column(rows, "outcome", lambda outcome: digest("" if "side" in outcome else outcome)),
        _column(rows, "unrated", digest),
        _column(rows, "gammon", int),
        np.nan_to_num(floats(rows, "k"), nan=-1),
    )
    # Rows without a length keep the prints that they had before games had one.
    lengths = _column(rows, "length", lambda length: length or 0)
    prints["result"] = np.where(lengths > 0, mixed(prints["result"], lengths), prints["result"])
    return prints
