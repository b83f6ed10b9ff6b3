"""The sheets that a ladder has imported, as far as they may be earlier versions of a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
from rapidfuzz.distance import LCSseq

from core.arrays import Ints
from desk.imports.answers import EDITED, SEPARATE
from desk.imports.models import SheetCopy
from desk.imports.planning.comparing.older_imports import OlderImports
from desk.imports.planning.digests import GAME, IS_GONE, TIME, Digests
from desk.imports.planning.hashes import count_among, find, mixed, numbered
from desk.imports.planning.tables import FileRows
from ladder.models import Ladder

FEWEST_TO_TELL = 3  # Shorter lists of results are often equal by chance.
FEWEST_TO_BE_SURE = 10  # So many different results in the same order are no coincidence.


@dataclass(eq=False)
class EarlierSheet:
    copies: list[int]  # Several, if an earlier version imported it bit by bit.
    digests: Digests
    is_older: bool = False  # Whether it was pieced together from fingerprints.
    shared: int = 0  # How many of its rows the file has too.
    # The table of the file that it is compared with row by row, since dates cannot tell.
    same_as_table: int | None = None
    is_doubtful: bool = False  # Much like the file, but not enough to count as the same sheet.


def earlier_sheets(ladder: Ladder, file: FileRows, zone: ZoneInfo, said: str) -> list[EarlierSheet]:
    """The likeliest first. `said` is the user's word, `EDITED` or `SEPARATE`, if there is one."""
    sheets = [] if said == SEPARATE else list(_stored(ladder, file, zone))
    if not sheets:
        return []
    new = file.digests
    occasions = np.sort(mixed(new.when, new["players"])[new.when != 0])
    own_ids = np.sort(new["external_id"][new["external_id"] != 0])
    for sheet in sheets:
        old = sheet.digests
        sheet.shared = count_among(mixed(old.when, old["players"]), occasions)
        sheet.shared += count_among(old["external_id"], own_ids)
    for table, (start, end) in enumerate(pairwise(file.bounds)):
        _compare_by_results(table, new.take(slice(start, end)), sheets, said == EDITED)
    related = [each for each in sheets if each.shared or each.is_doubtful]
    return sorted(related, key=lambda s: (s.same_as_table is None, -s.shared, len(s.digests)))


def _stored(ladder: Ladder, file: FileRows, zone: ZoneInfo) -> Iterator[EarlierSheet]:
    """The latest first."""
    older = {}
    copies = SheetCopy.objects.current(ladder).order_by("-pk")
    for pk, record, packed in copies.values_list("pk", "record", "rows").iterator(20):
        if packed:
            yield EarlierSheet([pk], Digests.unpacked(bytes(packed)))
        else:
            older[record] = pk
    for records, digests in OlderImports(ladder, file, zone).sheets(list(older)) if older else ():
        yield EarlierSheet([older[record] for record in records], digests, is_older=True)


def _compare_by_results(
    table: int, new: Digests, sheets: list[EarlierSheet], is_edited: bool
) -> None:
    """Without dates in common, only the run of results tells an edited sheet from another."""
    is_undated = not new.when.all()
    if not is_undated and any(sheet.shared for sheet in sheets):
        return
    results, best, most = new.key("players", "result"), None, 0
    distinct, given_times = numbered(results), new[TIME][new.when == 0]
    is_varied = len(np.unique(results)) >= FEWEST_TO_BE_SURE
    for sheet in (each for each in sheets if each.same_as_table is None):
        old = sheet.digests.take(np.flatnonzero(~sheet.digests[IS_GONE]))
        earlier, count = old.key("players", "result"), len(old)
        common = np.count_nonzero(np.isin(numbered(earlier), distinct))
        has_half = 2 * common >= count
        if np.isin(old[TIME], given_times).any():  # Its user gave both the same date.
            fits = has_half or common == len(new) or _is_continued(earlier, results)
        else:
            is_telling = is_undated or count >= FEWEST_TO_TELL
            fits = is_telling and has_half and _is_continued(earlier, results)
            fits = fits and not _are_other_events(old, new)
        sheet.is_doubtful = bool(fits or (is_undated and not old.when.all() and has_half))
        # With dates in both, the same results may well be another week's.
        is_redated = np.array_equal(earlier, results) and is_varied
        is_same = fits and (is_undated or not old.when.any() or is_redated)
        if (is_edited or is_same) and common > most:
            best, most = sheet, int(common)
    if best:
        best.same_as_table, best.shared = table, best.shared + most


def _are_other_events(old: Digests, new: Digests) -> bool:
    ours, theirs = new["tournament"], old["tournament"]
    return bool(ours.all() and theirs.all() and not np.isin(ours, theirs).any())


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


def pooled(sheets: list[EarlierSheet], games: Ints) -> tuple[Digests, Ints]:
    """Their rows that still have one of these games, each game once, and each row's sheet."""
    rows = Digests.joined([sheet.digests for sheet in sheets])
    owners = np.repeat(np.arange(len(sheets), dtype=np.int32), [len(s.digests) for s in sheets])
    kept = np.sort(find(games, rows[GAME])[1])
    return (rows, owners) if len(kept) == len(rows) else (rows.take(kept), owners[kept])
