"""A column for each round, with cells such as `4w1`, `W4` or `+B4`."""

import re
from collections import Counter
from itertools import takewhile

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.values import NOTHING, quoted
from desk.imports.cells.words import COLUMNS, INCIDENTS
from desk.imports.formats.cards import Card, Turn, record_cards
from desk.imports.formats.cross_tables.tables import CrossTable, cell, names_in, ordinal, totals_in
from desk.imports.formats.recorders import Recorder
from desk.imports.readers.sheets import Line

HALF = re.compile(r"1/2|0?[.,]5")
ROUND_HEADING = re.compile(r"(?i)(r|rd|rnd)\.? ?\d+|\d+\.? ?(r|rd|rnd)\.?")
POINTS = {"1": 1, "½": 0.5, "=": 0.5, "0": 0, "+": 1, "-": 0}
POINTS |= {"w": 1, "d": 0.5, "l": 0, "x": 1, "f": 0}
MOVES = {"w": 1, "b": 2, "s": 2}  # Schwarz, sort.
OPPONENT = r"(?P<opponent>\d{1,4})"
# Each with the results that mean a forfeit in it.
NOTATIONS = {
    re.compile(rf"{OPPONENT}(?P<colour>[wbs-])(?P<result>[10½=+-])(?P<forfeit>[kf])?"): "+-",
    re.compile(rf"(?P<result>[wdlxf]){OPPONENT}\(?(?P<colour>[wb])?\)?"): "xf",
    re.compile(rf"(?P<result>[-+=])(?P<colour>[wb])?{OPPONENT}"): "",
    re.compile(rf"(?P<result>[-+=]){OPPONENT}(?P<colour>[wb])"): "",
    re.compile(rf"{OPPONENT}:?(?P<result>[wdl+=-])(?P<colour>[wb])?"): "+-",
    re.compile(rf"(?P<colour>[wb]){OPPONENT}(?P<result>[-+=½])"): "",
}
BYES = dict.fromkeys(("b", "x", "+", "1", "-1", "+bye", "fullbye"), 1.0)
BYES |= dict.fromkeys(("h", "½", "=", "-½", "=bye", "halfbye", "½bye"), 0.5)
BYES |= dict.fromkeys(("z", "-bye", "zerobye"), 0)
ABSENCES = {"u", "f", "0", "-0", "wd", "---"}
ROWS_TRIED = 4


def _plain(text: str) -> str:
    text = re.sub("[–—−]", "-", text[:20].lower().replace(" ", "").lstrip("'"))
    return re.sub(r"^([bhuxfz])(-+|0)$", r"\1", HALF.sub("½", text))


def _turn(text: str, notation: re.Pattern[str]) -> Turn | None:
    if found := notation.fullmatch(plain := _plain(text)):
        told = found.groupdict()
        is_forfeit = told["result"] in NOTATIONS[notation] or told.get("forfeit")
        opponent, points = int(told["opponent"]), POINTS[told["result"]]
        if not opponent and not points:
            return Turn()
        move = MOVES.get(told["colour"] or "", 0)
        return Turn(opponent, points, move, unrated="forfeit" if is_forfeit else "")
    if plain in BYES or INCIDENTS(text) == "bye":
        return Turn(points=BYES.get(plain, 1))
    if re.fullmatch(r"\d{1,4}[wbs]", plain):  # Paired, and not yet played.
        return Turn(int(plain[:-1]))
    return Turn() if text in NOTHING or plain in ABSENCES else None


def _is_round(heading: str) -> bool:
    word = re.sub(r"\d+", "", heading)
    return bool(ROUND_HEADING.fullmatch(heading)) or (word != heading and COLUMNS(word) == "round")


def find_swiss(lines: list[Line], at: int) -> CrossTable | None:
    headings = lines[at][1]
    rounds = [c for c, text in enumerate(headings) if _is_round(text)]
    rounds = rounds or [c for c, text in enumerate(headings) if ordinal(text)]
    if not rounds:
        return None
    # A round may be spread over three cells, of which only the first has a heading.
    is_spread = rounds[1:2] == [rounds[0] + 3] and not headings[rounds[0] + 1]
    rounds.sort(key=lambda column: int(re.findall(r"\d{1,4}", headings[column])[0]))

    def cells_of(row: list[str]) -> list[str]:
        return ["".join(row[column : column + (3 if is_spread else 1)]) for column in rounds]

    tried = [_plain(t) for _line, row in lines[at + 1 : at + 1 + ROWS_TRIED] for t in cells_of(row)]
    fitting = Counter(each for each in NOTATIONS for text in tried if each.fullmatch(text))
    if not fitting:
        return None
    notation = fitting.most_common(1)[0][0]
    below = _rows_below(lines, at)
    players = [(line, row) for line, row in below if row != headings]
    rows = [row for _line, row in players]
    others = [c for c in range(max(map(len, rows), default=0)) if c not in rounds]
    names = names_in(headings, rows, others)
    turns = [[_turn(text, notation) for text in cells_of(row)] for row in rows]
    numbers = _numbers(rows, others, turns)
    if not names or not numbers:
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

    return CrossTable(len(below), record)


def _rows_below(lines: list[Line], at: int) -> list[Line]:
    """Up to a title, or the headings of another table. Those of a further page do not end it."""
    headings = lines[at][1]

    def goes_on(index: int) -> bool:
        row = lines[index][1]
        if row != headings:
            return sum(map(bool, row)) > 1
        after = lines[index + 1][1] if index + 1 < len(lines) else []
        return next(filter(None, map(ordinal, after)), 1) > 1

    count = sum(1 for _index in takewhile(goes_on, range(at + 1, len(lines))))
    return lines[at + 1 : at + 1 + count]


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
