"""Rows on their way out of the site, and their spelling as CSV or XLSX."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, NamedTuple

from desk.imports.cells.values import NOTHING, protected
from ladder.kinds import TIMES

Cell = str | int | float | None

ROWS_PER_PIECE = 2000
NARROWEST_COLUMN, NAME_COLUMN = 10, 26
WIDE = ("player", "character", "handover", "tournament", *TIMES)


class Export(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def csv_pieces(export: Export) -> Iterator[str]:
    rows = chain([export.columns], export.rows)
    while some := list(islice(rows, ROWS_PER_PIECE)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [protected(cell) if isinstance(cell, str) else cell for cell in row] for row in some
        )
        yield text.getvalue()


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
