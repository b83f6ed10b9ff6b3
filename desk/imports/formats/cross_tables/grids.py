"""A round robin's grid: the players down the side, and again along the top."""

import re
from itertools import combinations, takewhile

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.values import NOTHING, quoted, remembering
from desk.imports.cells.words import COLUMNS, fold, parts_in
from desk.imports.findings import PassedOver
from desk.imports.formats.cards import check_total
from desk.imports.formats.cross_tables.grid_cells import Meeting, Reader, by_marks, reader_for
from desk.imports.formats.cross_tables.tables import (
    TOTAL,
    CrossTable,
    cell,
    names_in,
    ordinal,
    totals_in,
)
from desk.imports.formats.recorders import Recorder, is_bye
from desk.imports.readers.sheets import Line
from players.spelling import search_key

FEWEST_PLAYERS, MOST_COLUMNS_BEFORE = 3, 12
TALLIES = re.compile("win|won|draw|los|bye|bonus|tie|tb|played|games|direct|sonn|berg|buch")
DIAGONAL = re.compile(r"(?i)[\W_x×х]*|0|n/?a")


def find_grid(lines: list[Line], at: int) -> CrossTable | None:
    headings = lines[at][1]
    below = lines[at + 1 : at + 1 + len(headings)]
    rows = [row for _line, row in below]
    columns = _columns(headings, rows) if len(rows) >= FEWEST_PLAYERS else []
    rows, size = rows[: len(columns)], len(columns)
    grid = [[cell(row, column) for column in columns] for row in rows]
    others = [column for column in range(len(headings)) if column not in columns]
    if not size or not (names := names_in(headings, rows, others)):
        return None

    def record(recorder: Recorder, tournament: str) -> None:
        if _is_another_player(cell(headings, after := max(columns) + 1), rows, after):
            message = _("The table breaks off in line %(line)d, with no row for %(name)s.")
            raise Refusal(message % {"line": below[size - 1][0], "name": quoted(headings[after])})
        pairs = {(a, b): (grid[a][b], grid[b][a]) for a, b in combinations(range(size), 2)}
        read, points = reader_for(list(pairs.values()), recorder.answers.grid), [0.0] * size
        for (a, b), (own, theirs) in pairs.items():
            with recorder.at(below[a][0]):
                for meeting in _meetings(read, own, theirs, names[a], names[b]):
                    both = names[a], names[b]
                    recorder.duel(None, both, **meeting._asdict(), tournament=tournament)
                    share = {"side1": 1, "side2": 0}.get(meeting.outcome, 0.5)
                    points[a], points[b] = points[a] + share, points[b] + 1 - share
        totals = totals_in(headings, rows) if read is by_marks else []
        for (line, _row), name, total, won in zip(below, names, totals, points, strict=False):
            check_total(recorder, line, name, total, won)

    return CrossTable(len(rows), record)


def _columns(headings: list[str], rows: list[list[str]]) -> list[int]:
    """For each row from the first, its player's column. Where the two cross, there is no game."""
    keys = list(map(_key, headings))
    places = {key: column for column, key in enumerate(keys) if key}
    ways = []
    for column in range(len(headings)):  # Each may hold what the headings repeat, in any order.
        found = (places.get(_key(cell(row, column)), column) for row in rows)
        ways.append(list(takewhile(column.__ne__, found)))
    for start in range(1, min(len(headings), MOST_COLUMNS_BEFORE + 1)):
        own = list(
            takewhile(
                lambda at: keys[at] and not TOTAL.fullmatch(keys[at]), range(start, len(keys))
            )
        )
        own = _on_diagonal(own, rows)
        labels = [
            [str(place), *row[: min(start, 4)]] for place, row in enumerate(rows[: len(own)], 1)
        ]
        fitting = sum(
            any(_is_short_for(keys[at], label) for label in each)
            for at, each in zip(own, labels, strict=True)
        )
        ways += [own] if 3 * fitting >= 2 * len(own) else []
    whole = (way for way in ways if _on_diagonal(way, rows) == way == list(dict.fromkeys(way)))
    best = max(whole, key=len, default=[])
    return best if len(best) >= FEWEST_PLAYERS else []


@remembering
def _key(text: str) -> str:
    return str(ordinal(text) or search_key(text[:100]).rstrip("."))


def _on_diagonal(columns: list[int], rows: list[list[str]]) -> list[int]:
    crossings = zip(columns, rows, strict=False)
    return [at for at, _row in takewhile(lambda c: DIAGONAL.fullmatch(cell(c[1], c[0])), crossings)]


def _is_another_player(heading: str, rows: list[list[str]], column: int) -> bool:
    """Whether the column after the last is one more opponent's, and not a total or a tie-break."""
    is_name = len(heading) > 3 and not (COLUMNS(heading) or parts_in(heading))
    is_name = is_name and not TOTAL.fullmatch(fold(heading)) and not TALLIES.match(fold(heading))
    are_results = all(cell(row, column) in ("1", "½", "0", "0.5") for row in rows)
    return ordinal(heading) == len(rows) + 1 or (is_name and are_results)


def _is_short_for(heading: str, label: str) -> bool:
    """Along the top a name may be cut short, or be one of its words or its initials."""
    name = _key(label)
    words = re.findall(r"\w+", name)
    initials = "".join(word[0] for word in words)
    return name.startswith(heading) or heading in words or heading.replace(".", "") == initials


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
