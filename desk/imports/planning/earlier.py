"""The sheets that a ladder has imported, as far as they may be earlier versions of a file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import LCSseq

from core.arrays import Ints
from desk.imports.answers import EDITED, SEPARATE
from desk.imports.models import SheetCopy
from desk.imports.planning.facets import GAME, IS_GONE, TIME, Facets
from desk.imports.planning.hashes import find, match_keys, mixed
from desk.imports.planning.older_imports import OlderImports
from ladder.models import Ladder

FEWEST_TO_TELL = 3  # Shorter lists of results are often equal by chance.


@dataclass(eq=False)
class EarlierSheet:
    copies: list[int]  # Several, if an earlier version imported it bit by bit.
    rows: Facets
    is_older: bool = False  # Whether it was pieced together from fingerprints.
    shared: int = 0  # How many of its rows the file has too.
    # The table of the file that it is compared with row by row, since dates cannot tell.
    twin: int | None = None
    is_doubtful: bool = False  # Much like the file, but not enough to count as the same sheet.


def earlier_sheets(
    ladder: Ladder, new: Facets, bounds: Ints, said: str, older: Callable[[], OlderImports]
) -> list[EarlierSheet]:
    """The likeliest first. The file's tables lie between `bounds`. `said` is the user's word."""
    sheets = list(_stored(ladder, older))
    if not sheets:
        return []
    occasions = np.sort(mixed(new.when, new["players"])[new.when != 0])
    for sheet in sheets:
        rows = sheet.rows
        sheet.shared = len(find(mixed(rows.when, rows["players"]), occasions)[0])
        own_ids = rows["external_id"][rows["external_id"] != 0]
        sheet.shared += len(find(own_ids, new["external_id"])[0]) if len(own_ids) else 0
    for table in range(len(bounds) - 1) if said != SEPARATE else ():
        _find_twin(table, new.take(slice(*bounds[table : table + 2])), sheets, said == EDITED)
    related = [each for each in sheets if each.shared or each.is_doubtful]
    return sorted(related, key=lambda sheet: (sheet.twin is None, -sheet.shared, len(sheet.rows)))


def _stored(ladder: Ladder, older: Callable[[], OlderImports]) -> Iterator[EarlierSheet]:
    """The latest first."""
    printed = {}
    copies = SheetCopy.objects.current(ladder).order_by("-pk")
    for pk, record, packed in copies.values_list("pk", "record", "rows").iterator(20):
        if packed:
            yield EarlierSheet([pk], Facets.unpacked(bytes(packed)))
        else:
            printed[record] = pk
    for records, rows in older().sheets(list(printed)) if printed else ():
        yield EarlierSheet([printed[record] for record in records], rows, is_older=True)


def _find_twin(table: int, new: Facets, sheets: list[EarlierSheet], is_edited: bool) -> None:
    """Without dates in common, only the run of results tells an edited sheet from another."""
    is_undated, results = not new.when.all(), new.key("players", "result")
    if not is_undated and any(sheet.shared for sheet in sheets):
        return
    best, most = None, 0
    for sheet in (each for each in sheets if each.twin is None):
        old = sheet.rows.take(np.flatnonzero(~sheet.rows[IS_GONE]))
        earlier, count = old.key("players", "result"), len(old)
        common = len(match_keys(earlier, np.arange(count), results, np.arange(len(new)))[0])
        if is_undated and np.isin(old[TIME], new[TIME][new.when == 0]).any():
            fits = 2 * common >= min(count, 2 * len(new)) or _is_continued(earlier, results)
        else:
            is_telling = is_undated or count >= FEWEST_TO_TELL
            fits = is_telling and 2 * common >= count and _is_continued(earlier, results)
        is_open = is_undated or not old.when.any()
        sheet.is_doubtful = fits or (is_undated and not old.when.all() and 2 * common >= count)
        if (is_edited or (fits and is_open)) and common > most:
            best, most = sheet, common
    if best:
        best.twin, best.shared = table, best.shared + most


def _is_continued(earlier: Ints, results: Ints) -> bool:
    """Whether the results begin or end with nearly all of the earlier ones, in their order."""
    count, slack = len(earlier), len(earlier) // 4
    in_place = np.count_nonzero(earlier[: len(results)] == results[:count])
    if count >= FEWEST_TO_TELL and in_place >= count - 1:
        return True
    window = count + max(slack, 1)
    return any(
        LCSseq.similarity(earlier.tolist(), end.tolist(), score_cutoff=count - slack)
        for end in (results[:window], results[-window:])
    )


def pooled(sheets: list[EarlierSheet], games: Ints) -> tuple[Facets, Ints]:
    """Their rows that still have one of these games, each game once, and each row's sheet."""
    rows = Facets.joined([sheet.rows for sheet in sheets])
    owners = np.repeat(np.arange(len(sheets), dtype=np.int32), [len(s.rows) for s in sheets])
    kept = np.sort(find(games, rows[GAME])[1])
    return (rows, owners) if len(kept) == len(rows) else (rows.take(kept), owners[kept])
