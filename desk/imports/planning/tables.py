"""The tables of one import, as one list of rows."""

from collections.abc import Mapping
from itertools import chain, compress

import numpy as np

from core.arrays import Flags, Ints, bounds_of
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.digests import Digests, digests_of
from desk.imports.planning.hashes import mixed, numbered
from ladder.kinds.base import Kind
from players.models import Name


class FileRows:
    """Equal rows in one table are rematches. A row that an earlier table has too is dropped."""

    def __init__(
        self, kind: Kind, tables: list[list[ImportedGame]], names: Mapping[int, Name]
    ) -> None:
        """`names` are those in the rows' seats, by id."""
        self.tables, self.names = tables, names
        parts = [digests_of(kind, table, names) for table in tables]
        if len(tables) == 1:  # Copies would count at a million rows.
            kept = [np.ones(len(tables[0]), bool)]
            self.rows, self.digests = tables[0], parts[0]
        else:
            kept = _first_seen(parts)
            self.rows = list(compress(chain(*tables), chain(*kept)))
            self.digests = Digests.joined(parts).take(np.flatnonzero(np.concatenate(kept)))
        self.is_kept: Flags = np.concatenate(kept)  # For each row of `tables`.
        # Where each table starts in `rows`, if any of it is left, and where the last one ends.
        self.bounds: Ints = np.unique(bounds_of(np.array([flags.sum() for flags in kept])))

    @property
    def table_count(self) -> int:
        return len(self.bounds) - 1

    def table_numbers(self) -> Ints:
        """For each row."""
        return np.repeat(np.arange(self.table_count, dtype=np.int32), np.diff(self.bounds))


def _first_seen(tables: list[Digests]) -> list[Flags]:
    seen, found = np.zeros(0, np.uint64), []
    for table in tables:
        # A row with neither a date nor an id goes by its place.
        has_own = (table.when != 0) | (table["external_id"] != 0)
        when = np.where(has_own, table.when, np.arange(len(table)))
        keys = numbered(mixed(when, table.key("external_id", "result", "tournament", "round")))
        found.append(~np.isin(keys, seen))
        seen = np.append(seen, keys)
    return found
