"""What both kinds of cross-table have: rows of players, with their names and totals."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.refusals import Refusal
from desk.imports.cells.values import Numbers
from desk.imports.cells.words import NAME_PARTS, fold, parts_in
from desk.imports.formats.recorders import Recorder

TOTAL = re.compile(
    r"(total)?(pts|points?|score|pkte?|punkte|poeng|punten|pontos|ochki)|tot(al)?|sum"
)
ORDINAL = re.compile(r"#?(\d{1,4})(?:\.0?)?")


class CrossTable(NamedTuple):
    length: int  # How many lines follow its headings.
    record: Callable[[Recorder, str], None]  # Takes the tournament's name.
    most_heading_rows: int = 1


def cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def ordinal(text: str) -> int:
    return int(found[1]) if (found := ORDINAL.fullmatch(text)) else 0


def number(text: str) -> float | None:
    try:
        return Numbers(small=True)(text)
    except Refusal:
        return None


def names_in(headings: list[str], rows: list[list[str]], columns: Sequence[int]) -> list[str]:
    """From the columns whose headings say so, or else from the first whose texts all differ."""
    parts = {NAME_PARTS(cell(headings, at)): at for at in reversed(columns)}
    if "forename" in parts and "surname" in parts:
        both = parts["forename"], parts["surname"]
        return [" ".join(cell(row, at) for at in both).strip() for row in rows]

    def merit(column: int) -> tuple[bool, bool, int]:
        told = parts_in(cell(headings, column))
        texts = [cell(row, column) for row in rows]
        worded = {text for text in texts if any(map(str.isalpha, text))}
        is_named = told is not None and bool(told.nouns & {"name", "player"})
        return 2 * len(worded) > len(rows), is_named, len(worded)

    best = max(columns, key=merit, default=None)
    return [] if best is None or not merit(best)[0] else [cell(row, best) for row in rows]


def totals_in(headings: list[str], rows: list[list[str]]) -> list[float | None]:
    column = next((at for at, text in enumerate(headings) if TOTAL.fullmatch(fold(text))), None)
    return [None if column is None else number(cell(row, column)) for row in rows]
