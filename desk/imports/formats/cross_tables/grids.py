"""A round robin's grid: the players down the side, and again along the top."""

import re
from itertools import combinations, takewhile

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.values import NOTHING, quoted
from desk.imports.findings import PassedOver
from desk.imports.formats.cards import check_total
from desk.imports.formats.cross_tables.grid_cells import Meeting, Reader, by_marks, reader_for
from desk.imports.formats.cross_tables.tables import (
    CrossTable,
    cell,
    names_in,
    ordinal,
    totals_in,
)
from desk.imports.formats.recorders import Recorder, is_bye
from desk.imports.readers.sheets import Line
from players.spelling import search_key

FEWEST_PLAYERS = 3
DIAGONAL = re.compile(r"(?i)[\W_x×х]*|0|n/?a")


def find_grid(lines: list[Line], at: int) -> CrossTable | None:
    headings = lines[at][1]
    below = lines[at + 1 : at + 1 + len(headings)]
    rows = [row for _line, row in below]
    start, size = _columns(headings, rows) if len(rows) >= FEWEST_PLAYERS else (0, 0)
    rows = rows[:size]
    grid = [[cell(row, start + column) for column in range(size)] for row in rows]
    names = names_in(headings, rows, range(start)) if size else []
    if not names or not all(DIAGONAL.fullmatch(grid[i][i]) for i in range(len(rows))):
        return None

    def record(recorder: Recorder, tournament: str) -> None:
        if len(rows) < size:
            raise Refusal(_("The table breaks off in line %d.") % below[len(rows) - 1][0])
        pairs = {(a, b): (grid[a][b], grid[b][a]) for a, b in combinations(range(size), 2)}
        read, points = reader_for(list(pairs.values()), recorder.answers.grid), [0.0] * size
        for (a, b), (own, theirs) in pairs.items():
            with recorder.at(below[a][0]):
                for meeting in _meetings(read, own, theirs, names[a], names[b]):
                    told = meeting._asdict() | {"tournament": tournament}
                    recorder.duel(None, (names[a], names[b]), **told)
                    share = {"side1": 1, "side2": 0}.get(meeting.outcome, 0.5)
                    points[a], points[b] = points[a] + share, points[b] + 1 - share
        totals = totals_in(headings, rows) if read is by_marks else []
        for (line, _row), name, total, won in zip(below, names, totals, points, strict=False):
            check_total(recorder, line, name, total, won)

    return CrossTable(len(rows), record)


def _columns(headings: list[str], rows: list[list[str]]) -> tuple[int, int]:
    """Where the opponents' columns start, and how many there are."""
    keys = [str(ordinal(text) or search_key(text).rstrip(".")) for text in headings]
    for start in range(1, len(keys)):
        if not keys[start]:
            continue
        size = sum(1 for _ in takewhile(lambda p: p[1] == str(p[0]), enumerate(keys[start:], 1)))
        for column in range(min(start, 4)) if size < FEWEST_PLAYERS else ():
            pairs = zip(keys[start:], (cell(row, column) for row in rows), strict=False)
            size = max(size, sum(1 for _pair in takewhile(_is_short_for, pairs)))
        if size >= FEWEST_PLAYERS:
            return start, size
    return 0, 0


def _is_short_for(pair: tuple[str, str]) -> bool:
    """Along the top a name may be cut short, or be one of its words or its initials."""
    heading, name = pair[0], search_key(pair[1][:100])
    words = re.findall(r"\w+", name)
    initials = "".join(word[0] for word in words)
    is_short = name.startswith(heading) or heading in words or heading.replace(".", "") == initials
    return bool(heading) and is_short


def _meetings(read: Reader, own: str, theirs: str, one: str, other: str) -> list[Meeting]:
    words = {"one": quoted(one), "other": quoted(other)}
    if is_bye(one) or is_bye(other):
        return []
    if own in NOTHING and theirs in NOTHING:
        raise PassedOver(findings.PASSED, _("%(one)s and %(other)s have no result yet.") % words)
    try:
        return read(own, theirs)
    except ValueError:
        message = _("%(one)s has %(own)s and %(other)s has %(theirs)s, which make no result.")
        raise Refusal(message % (words | {"own": quoted(own), "theirs": quoted(theirs)})) from None
