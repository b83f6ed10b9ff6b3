"""What is kept of a file's tables, for the next import to be compared with."""

import numpy as np

from core.arrays import Flags, Ints
from desk.imports.planning.comparing.comparisons import Comparison
from desk.imports.planning.digests import GAME, IS_GONE, IS_MOVED, Digests
from desk.imports.planning.tables import FileRows


def copies_of(file: FileRows) -> list[Digests]:
    """One for each table, with the rows that have a game."""
    return _by_table(file.digests, file.table_numbers(), np.arange(len(file.rows)))


def copies_with_absent_rows(
    file: FileRows, comparison: Comparison, absent: Ints, is_gone: Flags
) -> list[Digests]:
    """These old rows stay where they were, so that they are offered or recognised again."""
    old, (these, those) = comparison.old, comparison.pairs
    rows = old.digests.take(absent)
    # The others will have to find their places again if they come back.
    rows.columns |= {IS_GONE: is_gone, IS_MOVED: ~is_gone}
    table_of_sheet = np.zeros(len(comparison.sheets), np.int32)
    table_of_sheet[old.tables[those]] = comparison.new.tables[these]
    return _by_table(
        Digests.joined([file.digests, rows]),
        np.append(file.table_numbers(), table_of_sheet[old.tables[absent]]),
        np.append(np.arange(len(file.rows)), old.partners_of(old.paired_above()[absent])),
    )


def _by_table(rows: Digests, tables: Ints, places: Ints) -> list[Digests]:
    has_game = rows[GAME] != 0
    if has_game.all() and not tables.any() and (places[1:] >= places[:-1]).all():
        return [rows]  # A copy would count at a million rows.
    order = np.argsort(places, kind="stable")
    order = order[has_game[order]]
    return [rows.take(order[tables[order] == table]) for table in np.unique(tables[order])]
