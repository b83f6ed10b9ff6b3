"""Rows on their way out of the site, and their spelling as CSV or XLSX."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import IO, NamedTuple

from desk.imports.cells.values import NOTHING, protected
from ladder.kinds import TIMES

Cell = str | int | float | None
Stretch = Sequence[Sequence[Cell]]  # Some rows, as columns that each hold one type.

ROWS_PER_PIECE = 2000
CELLS_REMEMBERED = 2**16
NEEDS_QUOTES = re.compile(r'[,"\r\n]')
NARROWEST_COLUMN, NAME_COLUMN = 10, 26
WIDE = ("player", "character", "handover", "tournament", *TIMES)


class Export(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


@dataclass
class ByColumn:
    """Rows that are at hand as columns, in which form CSV is quickest to write."""

    stretches: Iterable[Stretch]

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        return chain.from_iterable(zip(*columns, strict=True) for columns in self.stretches)


class Harmless(list[str]):
    """A column of text that is known to need neither quotes nor protection."""


def is_constant(column: Sequence[object]) -> bool:
    """Most columns of most ladders are, and then need no work for each row."""
    return column[0] == column[-1] and column.count(column[0]) == len(column)


def csv_pieces(export: Export) -> Iterator[str]:
    yield _csv_lines([map(_csv_cell, export.columns)])
    if isinstance(export.rows, ByColumn):
        writers = [CsvColumn() for _name in export.columns]
        for stretch in export.rows.stretches:
            yield _csv_lines(_csv_rows(writers, stretch))
        return
    rows = iter(export.rows)
    while some := list(islice(rows, ROWS_PER_PIECE)):
        yield _csv_lines(map(_csv_cell, row) for row in some)


class CsvColumn(dict[Cell, str]):
    """Spells each value once, where the `csv` module would spell a name for each of its games."""

    def __missing__(self, cell: Cell) -> str:
        self[cell] = text = _csv_cell(cell)
        return text

    def spell(self, cells: Sequence[Cell]) -> Iterable[str]:
        if isinstance(cells, Harmless):
            return cells
        if len(self) > CELLS_REMEMBERED:
            self.clear()
        return map(self.__getitem__, cells)


def _csv_rows(writers: list[CsvColumn], stretch: Stretch) -> Iterable[Iterable[str]]:
    """Neighbouring columns that are constant are joined once, not in every row."""
    parts: list[Iterable[str]] = []
    columns = zip(writers, stretch, strict=True)
    for are_constant, some in groupby(columns, lambda column: is_constant(column[1])):
        if are_constant:
            parts.append([",".join(writer[cells[0]] for writer, cells in some)] * len(stretch[0]))
        else:
            parts += [writer.spell(cells) for writer, cells in some]
    return zip(*parts, strict=True)


def _csv_lines(rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(map(",".join, rows)) + "\n"


def _csv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = protected(cell)
    return '"{}"'.format(text.replace('"', '""')) if NEEDS_QUOTES.search(text) else text


def write_workbook(export: Export, file: IO[bytes]) -> None:
    from xlsxwriter import Workbook  # Few processes ever need it.

    with Workbook(file, {"constant_memory": True}) as workbook:
        page = workbook.add_worksheet(export.title)
        page.freeze_panes(1, 0)
        for number, name in enumerate(export.columns):
            is_wide = name.rstrip("12") in WIDE
            width = NAME_COLUMN if is_wide else max(NARROWEST_COLUMN, len(name) + 2)
            page.set_column(number, number, width)
        page.write_row(0, 0, export.columns, workbook.add_format({"bold": True}))
        # Each cell's type is given, because `write` would take some text for a formula or a link.
        for line, row in enumerate(export.rows, 1):
            for number, cell in enumerate(row):
                if not isinstance(cell, str):
                    if cell is not None:
                        page.write_number(line, number, cell)
                elif cell.startswith("<r>"):  # XlsxWriter would copy this into its XML unescaped.
                    page.write_rich_string(line, number, cell[0], cell[1], cell[2:])
                elif cell:
                    page.write_string(line, number, _protected(cell))


def _protected(text: str) -> str:
    """A cell of text is never run as a formula, so only what an import would misread is marked."""
    return protected(text) if text in NOTHING or text[0] in "'#" else text
