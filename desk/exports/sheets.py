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
class Export:
    title: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def csv_pieces(export: Export) -> Iterator[str]:
    rows = iter(export.rows)
    yield _csv_lines([export.columns])
    while some := list(islice(rows, ROWS_PER_PIECE)):
        yield _csv_lines(some)


def _csv_lines(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [protected(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()
