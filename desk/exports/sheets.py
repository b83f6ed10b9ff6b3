"""A table on its way out of the site, and its spelling as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from desk.imports.cells.values import protected

Cell = str | int | float | None

ROWS_PER_PIECE = 2000


@dataclass
class Sheet:
    title: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def csv_pieces(sheet: Sheet) -> Iterator[str]:
    rows = iter(sheet.rows)
    yield _csv_lines([sheet.columns])
    while some := list(islice(rows, ROWS_PER_PIECE)):
        yield _csv_lines(some)


def _csv_lines(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [protected(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()
