"""Sheets with a row for each player, and a column for each round or for each opponent.

They are known by their cells, which tell each game from both sides.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from desk.imports import findings
from desk.imports.cells.values import quoted
from desk.imports.formats.cross_tables.grids import find_grid
from desk.imports.formats.cross_tables.swiss import find_swiss
from desk.imports.formats.cross_tables.tables import CrossTable
from desk.imports.formats.recorders import Recorder
from desk.imports.readers import limits
from desk.imports.readers.sheets import Line, Sheet

LINES_ABOVE, MOST_PLAYERS = 50, 5000

Titled = tuple[str, CrossTable]


def _lines(sheet: Sheet) -> Iterator[Line]:
    return ((line, cells[: limits.MOST_COLUMNS]) for line, cells in sheet.lines() if any(cells))


def holds_one(sheet: Sheet) -> bool:
    return any(_tables(list(islice(_lines(sheet), MOST_PLAYERS)), []))


def _tables(lines: list[Line], others: list[Line]) -> Iterator[Titled]:
    """Each table, with the title above it. `others` gets the lines that are in none."""
    at, end = 0, 0
    while at < min(len(lines), end + LINES_ABOVE):
        if table := find_swiss(lines, at) or find_grid(lines, at):
            above = ([cell for cell in cells if cell] for _line, cells in lines[end:at])
            titles = [cells[0] for cells in above if len(cells) == 1]
            yield "\n".join(titles), table
            others += lines[end:at] if end else []
            at = end = at + 1 + table.length
        else:
            at += 1
    others += lines[end:]


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    tables = []
    for sheet in sheets:
        recorder.sheet = sheet
        others: list[Line] = []
        own = list(_tables(list(_lines(sheet)), others))
        tables += [(sheet, len(own), *each) for each in own]
        for line, cells in others:
            recorder.note(findings.PASSED, line, quoted(next(filter(None, cells))))
    stem, labels = PurePath(sheets[0].file).stem, set()
    for number, (sheet, count, titles, table) in enumerate(tables, 1):
        recorder.sheet, lines = sheet, [t for t in titles.split("\n") if "://" not in t] or [""]
        if len(tables) == 1:
            name = recorder.event(lines[0], stem)
        else:
            label = (lines[-1] if count > 1 else sheet.name) or str(number)
            label = f"{label} {number}" if label in labels else label
            labels.add(label)
            name = recorder.part(recorder.event("", stem), label)
        table.record(recorder, name)
