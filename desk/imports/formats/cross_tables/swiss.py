"""A row for each player and a column for each round."""

import re

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.values import quoted
from desk.imports.cells.words import COLUMNS
from desk.imports.formats.cards import Card, Turn, record_cards
from desk.imports.formats.cross_tables.round_cells import notation_of
from desk.imports.formats.cross_tables.tables import CrossTable, cell, names_in, ordinal, totals_in
from desk.imports.formats.recorders import Recorder
from desk.imports.readers.sheets import Line

ROUND_HEADING = re.compile(r"(?i)(r|rd|rnd)\.? ?\d+|\d+\.? ?(r|rd|rnd)\.?")
ROWS_TRIED = 4


def find_swiss(lines: list[Line], at: int) -> CrossTable | None:
    headings = lines[at][1]
    if not (rounds := _round_columns(headings)):
        return None

    def cells_of(row: list[str]) -> list[str]:
        return ["".join(row[columns]) for columns in rounds]

    tried = lines[at + 1 : at + 1 + ROWS_TRIED]
    if not notation_of(text for _line, row in tried for text in cells_of(row)):
        return None
    below = _rows_below(lines, at)
    players = _with_colours([(line, row) for line, row in below if row != headings], rounds)
    rows = [row for _line, row in players]
    if not (notation := notation_of(text for row in rows for text in cells_of(row))):
        return None
    taken = {columns.start for columns in rounds}
    others = [column for column in range(max(map(len, rows))) if column not in taken]
    if not (names := names_in(headings, rows, others)):
        return None
    turns = [list(map(notation.turn, cells_of(row))) for row in rows]
    if not (numbers := _numbers(rows, others, turns)):
        return None

    def record(recorder: Recorder, tournament: str) -> None:
        cards = {}
        each = zip(players, numbers, names, turns, totals_in(headings, rows), strict=True)
        for (line, row), number, name, own, total in each:
            if None in own:
                message = _("Line %(line)d has %(cell)s, which is no round’s opponent and result.")
                text = quoted(cells_of(row)[own.index(None)])
                raise Refusal(message % {"line": line, "cell": text})
            cards[number] = Card(line, name, [turn for turn in own if turn is not None], total)
        record_cards(recorder, cards, tournament)

    return CrossTable(len(below), record, most_heading_rows=2)  # As US Chess has.


def _is_round(heading: str) -> bool:
    word = re.sub(r"\d+", "", heading)
    return bool(ROUND_HEADING.fullmatch(heading)) or (word != heading and COLUMNS(word) == "round")


def _round_columns(headings: list[str]) -> list[slice]:
    """A round may be spread over three cells, of which only the first has a heading."""
    starts = [column for column, text in enumerate(headings) if _is_round(text)]
    starts = starts or [column for column, text in enumerate(headings) if ordinal(text)]
    is_spread = len(starts) > 1 and starts[1] == starts[0] + 3 and not headings[starts[0] + 1]
    starts.sort(key=lambda column: int(re.findall(r"\d{1,4}", headings[column])[0]))
    return [slice(start, start + (3 if is_spread else 1)) for start in starts]


def _rows_below(lines: list[Line], at: int) -> list[Line]:
    """Up to a title, or the headings of another table. Those of a further page do not end it."""
    headings = lines[at][1]
    for end in range(at + 1, len(lines)):
        row, after = lines[end][1], lines[end + 1][1] if end + 1 < len(lines) else []
        starts_again = row == headings and next(filter(None, map(ordinal, after)), 1) == 1
        if starts_again or sum(map(bool, row)) < 2:
            return lines[at + 1 : end]
    return lines[at + 1 :]


def _with_colours(players: list[Line], rounds: list[slice]) -> list[Line]:
    """US Chess gives each player a second line, with the colours. They join the first."""
    pairs = list(zip(players[::2], players[1::2], strict=False))
    columns = [each.start for each in rounds]
    seconds = {cell(second, column) for _first, (_line, second) in pairs for column in columns}
    if not seconds <= {"W", "B", ""} or any(ordinal(row[0]) for _line, row in players[1::2]):
        return players
    joined = []
    for (line, first), (_line, second) in pairs:
        met = {column for column in columns if cell(first, column)[-1:].isdigit()}
        row = [text + cell(second, at) if at in met else text for at, text in enumerate(first)]
        joined.append((line, row))
    return joined if len(pairs) > 1 else players


def _numbers(
    rows: list[list[str]], columns: list[int], turns: list[list[Turn | None]]
) -> list[int]:
    """What opponents call each row: a column's number or its place, whichever they answer to."""

    def answered(numbers: list[int]) -> int:
        met = {
            (round, number, turn.opponent)
            for number, own in zip(numbers, turns, strict=True)
            for round, turn in enumerate(own)
            if turn and turn.opponent not in (0, number)
        }
        return sum((round, other, one) in met for round, one, other in met)

    choices = [[ordinal(cell(row, column)) for row in rows] for column in columns]
    choices = [each for each in choices if all(each) and len(set(each)) == len(each)]
    best = max([*choices, list(range(1, len(rows) + 1))], key=answered)
    known = set(best)
    paired = sum(bool(turn and turn.opponent in known) for own in turns for turn in own)
    return best if 2 * answered(best) > paired else []
