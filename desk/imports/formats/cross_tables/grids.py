"""A round robin's grid: the players down the side, and again along the top."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, takewhile

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.values import NOTHING, quoted, remembering
from desk.imports.cells.words import COLUMNS, fold, parts_in
from desk.imports.formats.cards import check_total
from desk.imports.formats.cross_tables.grid_cells import (
    DOUBLE_FORFEIT,
    Meeting,
    Reader,
    by_marks,
    reader_for,
)
from desk.imports.formats.cross_tables.tables import (
    TOTAL,
    CrossTable,
    cell,
    names_in,
    ordinal,
    totals_in,
)
from desk.imports.formats.recorders import Recorder, is_bye, no_result_yet
from desk.imports.readers.sheets import Line
from players.spelling import search_key

FEWEST_PLAYERS, MOST_COLUMNS_BEFORE = 3, 12
TALLIES = re.compile("win|won|draw|los|bye|bonus|tie|tb|played|games|direct|sonn|berg|buch")
DIAGONAL = re.compile(r"(?i)[\W_x×х]*|0|n/?a")


@dataclass
class Entrant:
    line: int
    name: str
    cells: list[str]  # One for each player, in the order of the rows.
    total: float | None  # The points that the file gives.
    points: float = 0

    def result(self, column: int, other: "Entrant") -> str:
        """Some grids name the winner."""
        return {self.name: "W", other.name: "L"}.get(self.cells[column], self.cells[column])


def find_grid(lines: list[Line], at: int) -> CrossTable | None:
    headings = lines[at][1]
    below = lines[at + 1 : at + 1 + len(headings)]
    rows = [row for _line, row in below]
    columns = _columns(headings, rows) if len(rows) >= FEWEST_PLAYERS else []
    rows, size = rows[: len(columns)], len(columns)
    grid = [[cell(row, column) for column in columns] for row in rows]
    others = [column for column in range(len(headings)) if column not in columns]
    is_played = any(grid[a][b] not in NOTHING for a, b in permutations(range(size), 2))
    if not is_played or not (names := names_in(headings, rows, others)):
        return None

    def record(recorder: Recorder, tournament: str) -> None:
        if _is_another_player(cell(headings, after := max(columns) + 1), rows, after):
            message = _("The table breaks off in line %(line)d, with no row for %(name)s.")
            raise Refusal(message % {"line": below[size - 1][0], "name": quoted(headings[after])})
        each = zip(below, names, grid, totals_in(headings, rows), strict=False)
        players = [Entrant(line, name, cells, total) for (line, _row), name, cells, total in each]
        _record(recorder, tournament, players)

    return CrossTable(len(rows), record)


def _record(recorder: Recorder, tournament: str, players: list[Entrant]) -> None:
    pairs = [
        (one, other, (one.result(other_at, other), other.result(one_at, one)))
        for (one_at, one), (other_at, other) in combinations(enumerate(players), 2)
        if not (is_bye(one.name) or is_bye(other.name))
    ]
    read = reader_for([cells for _one, _other, cells in pairs], recorder)
    for one, other, cells in pairs:
        with recorder.at(one.line):
            for meeting in _meetings(read, *cells, one.name, other.name):
                terms = meeting._asdict()
                terms["sets"] = recorder.sets(meeting.sets)
                recorder.duel(None, (one.name, other.name), tournament=tournament, **terms)
                if meeting != DOUBLE_FORFEIT:
                    share = {"side1": 1, "side2": 0}.get(meeting.outcome, 0.5)
                    one.points, other.points = one.points + share, other.points + 1 - share
    for player in players if read is by_marks else ():
        check_total(recorder, player.line, player.name, player.total, player.points)


def _columns(headings: list[str], rows: list[list[str]]) -> list[int]:
    """For each row from the first, its player's column. Where the two cross, there is no game."""
    keys = list(map(_key, headings))
    ways = [*_repeating_a_column(keys, rows), *_in_the_rows_order(keys, rows)]
    whole = (way for way in ways if _on_diagonal(way, rows) == way == list(dict.fromkeys(way)))
    best = max(whole, key=len, default=[])
    return best if len(best) >= FEWEST_PLAYERS else []


def _repeating_a_column(keys: list[str], rows: list[list[str]]) -> Iterator[list[int]]:
    """The headings may repeat a column of names or numbers, in any order."""
    places = {key: column for column, key in enumerate(keys) if key}
    for column in range(len(keys)):
        found = (places.get(_key(cell(row, column)), column) for row in rows)
        yield list(takewhile(column.__ne__, found))


def _in_the_rows_order(keys: list[str], rows: list[list[str]]) -> Iterator[list[int]]:
    """Or they count the rows, or shorten the names, from some column up to the totals."""

    def may_be_a_player(column: int) -> bool:
        return bool(keys[column]) and not TOTAL.fullmatch(keys[column])

    for start in range(1, min(len(keys), MOST_COLUMNS_BEFORE + 1)):
        columns = _on_diagonal(list(takewhile(may_be_a_player, range(start, len(keys)))), rows)
        fitting = 0
        for place, (column, row) in enumerate(zip(columns, rows, strict=False), 1):
            labels = [str(place), *row[: min(start, 4)]]
            fitting += any(_is_short_for(keys[column], label) for label in labels)
        if 3 * fitting >= 2 * len(columns):
            yield columns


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
    try:
        meetings = [] if NOTHING.issuperset((own, theirs)) else read(own, theirs)
    except ValueError:
        message = _("%(one)s has %(own)s and %(other)s has %(theirs)s, which make no result.")
        raise Refusal(message % (words | {"own": quoted(own), "theirs": quoted(theirs)})) from None
    if not meetings:
        raise no_result_yet(one, other)
    return meetings
