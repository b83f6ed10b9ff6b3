"""The tables of one import, as one list of rows."""

from collections.abc import Mapping
from itertools import chain, compress

import numpy as np

from core.arrays import Flags, Ints, bounds_of
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.facets import Facets, facets_of
from desk.imports.planning.hashes import mixed, numbered
from ladder.kinds.base import Kind
from players.models import Name


def combined(
    kind: Kind, tables: list[list[ImportedGame]], names: Mapping[int, Name]
) -> tuple[list[ImportedGame], Facets, Flags, Ints]:
    """Equal rows in one table are rematches, but not in two.

    Returns the rows, their facets, which of all rows these are, and where each table starts.
    """
    parts = [facets_of(kind, table, names) for table in tables]
    if len(tables) == 1:  # Copies would count at a million rows.
        return tables[0], parts[0], np.ones(len(parts[0]), bool), np.array([0, len(parts[0])])
    seen, fresh = np.zeros(0, np.uint64), []
    for part in parts:
        when = np.where(
            part.when | part["external_id"].astype(bool), part.when, np.arange(len(part))
        )
        keys = numbered(mixed(when, part.key("external_id", "result", "tournament", "round")))
        fresh.append(~np.isin(keys, seen))
        seen = np.append(seen, keys)
    kept = np.concatenate(fresh)
    bounds = np.unique(bounds_of(np.array([flags.sum() for flags in fresh])))
    rows = list(compress(chain(*tables), kept))
    return rows, Facets.joined(parts).take(np.flatnonzero(kept)), kept, bounds
