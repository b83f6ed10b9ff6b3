"""Sheets with a row for each player, and a column for each round or for each opponent.

They are known by their cells, which tell each game from both sides.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from desk.imports import findings
from desk.imports.cells.values import quoted
from desk.imports.formats.cross_tables.grids import find_grid
from desk.imports.formats.cross_tables.swiss import find_swiss
from desk.imports.formats.cross_tables.tables import CrossTable
from desk.imports.formats.recorders import Recorder
from desk.imports.readers import limits
from desk.imports.readers.sheets import Line, Sheet

LINES_ABOVE, LINES_TRIED = 50, 5000


class Found(NamedTuple):
    sheet: Sheet
    table: CrossTable
    corner: str  # Its first heading, which in a box league names the box.
    above: list[Line]  # Since the table before.
    end: int

    @property
    def titles(self) -> list[str]:
        filled = ([cell for cell in cells if cell] for _line, cells in self.above)
        return [cells[0] for cells in filled if len(cells) == 1 and "://" not in cells[0]]

    @property
    def opens_its_sheet(self) -> bool:
        """One that has rows above it may be a few lines of a list of games, or be made from it."""
        wide_rows = sum(sum(map(bool, cells)) > 2 for _line, cells in self.above)
        return wide_rows < self.table.most_heading_rows


def _lines(sheet: Sheet) -> Iterator[Line]:
    """Without those that are empty, or only a rule."""
    return ((line, cells) for line, cells in sheet.lines() if "".join(cells).strip("-=_+:"))


def first_in(sheet: Sheet) -> Found | None:
    tried = islice(_lines(sheet), LINES_TRIED)
    lines = [(line, cells[: limits.MOST_COLUMNS]) for line, cells in tried]
    return next(_tables(sheet, lines), None)


def _tables(sheet: Sheet, lines: list[Line]) -> Iterator[Found]:
    at, end = 0, 0
    while at < min(len(lines), end + LINES_ABOVE):
        if not (table := find_swiss(lines, at) or find_grid(lines, at)):
            at += 1
            continue
        above, corner = lines[end:at], lines[at][1][0]
        at = end = at + 1 + table.length
        yield Found(sheet, table, corner, above, end)


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    tables: list[Found] = []
    for sheet in sheets:
        recorder.sheet, lines = sheet, list(_lines(sheet))
        limits.check_extent(len(lines), max(len(cells) for _line, cells in lines))
        own = list(_tables(sheet, lines))
        between = [line for each in own[1:] for line in each.above]
        for line, cells in between + lines[own[-1].end :]:
            recorder.note(findings.PASSED, line, quoted(next(filter(None, cells), "")))
        tables += own
    stem = PurePath(sheets[0].file).stem
    if len(tables) == 1:
        names = [recorder.event(next(iter(tables[0].titles), ""), stem)]
    else:
        names = [recorder.part(recorder.event("", stem), label) for label in _labels(tables)]
    for found, name in zip(tables, names, strict=True):
        recorder.sheet = found.sheet
        found.table.record(recorder, name)


def _labels(tables: list[Found]) -> list[str]:
    """The first thing that tells all the tables apart."""
    choices = (
        [each.sheet.name for each in tables],
        [each.titles[-1] if each.titles else "" for each in tables],
        [each.titles[0] if each.titles else "" for each in tables],
        [each.corner for each in tables],
    )
    telling = (labels for labels in choices if len(set(labels) - {""}) == len(tables))
    return next(telling, [str(number + 1) for number in range(len(tables))])
