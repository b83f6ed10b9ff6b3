"""A table on its way out of the site, and its spelling as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

Cell = str | int | float | None

ROWS_PER_PIECE = 2000
# A spreadsheet runs such text as a formula. Earlier apostrophes count too, so that dropping the
# first one always gives the text back.
FORMULA = re.compile(r"'*[=+\-@\t\r]")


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
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()
