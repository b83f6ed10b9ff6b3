"""What each field's cells look like. For most, that is whatever the field's own reader takes."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from core.refusals import Refusal
from desk.imports.cells.dates import COMPACT, NUMERIC, read_time
from desk.imports.cells.results import ResultReader, is_code, is_in_order, outcome_in, read_colour
from desk.imports.cells.terms import TERMS
from desk.imports.cells.values import MATCH_LENGTH, field_reader, read_flag, read_place
from desk.imports.cells.words import INCIDENTS, USUAL_SIDES, labels_in
from ladder.kinds.base import Kind

Look = Callable[[str], object]

is_date = re.compile(rf"{NUMERIC.pattern}|{COMPACT.pattern}$").match
is_number = re.compile(r"[-+−]?\d{1,9}([.,]\d+)?").fullmatch
has_digit = re.compile(r"[\d½]").search
read_result = ResultReader(USUAL_SIDES, {})


def share(look: Look, cells: Iterable[str]) -> float:
    """How many of the cells have the look, from 0 to 1."""
    found = [bool(look(cell)) for cell in cells]
    return sum(found) / len(found) if found else 0


def is_name(cell: str) -> bool:
    """A long number may be a member's, or a nickname."""
    return not (is_date(cell) or (is_number(cell) and len(cell) < 4))


def _is_score(cell: str) -> object:
    return has_digit(cell) or INCIDENTS(cell) or outcome_in(cell) or cell == "+"


def _is_result(cell: str) -> object:
    return is_code(cell) or has_digit(cell) or labels_in(cell) or read_result(cell) is not None


def _taken_by(read: Callable[[str], Any]) -> Look:
    def look(cell: str) -> bool:
        try:
            read(cell)
        except Refusal:
            return False
        return True

    return look


LOOKS: dict[str, Look] = {
    **{name: _taken_by(read) for name, (_attribute, read) in TERMS.items()},
    **dict.fromkeys(("played_at", "started_at", "joined_at"), re.compile(r"\d.*\d.*\d|\?").search),
    **dict.fromkeys(("score", "winner_score", "loser_score"), _is_score),
    **dict.fromkeys(("draw", "neutral", "ai"), _taken_by(read_flag)),
    **dict.fromkeys(("deviation", "games"), has_digit),
    "time": _taken_by(read_time),
    "result": _is_result,
    "sets": lambda cell: is_in_order(cell) or INCIDENTS(cell),
    "place": _taken_by(read_place),
    "colour": read_colour,
    "length": MATCH_LENGTH.fullmatch,
}


def look_of(name: str, kind: Kind) -> Look | None:
    """None for a field that may hold anything."""
    stem = "score" if name in ("sets1", "sets2") else name.rstrip("12")
    field = kind.fields.get(stem)
    if stem in LOOKS or not field or field.choices or field.type not in (int, float):
        return LOOKS.get(stem)
    return _taken_by(field_reader(field, [], lambda cell: None))
