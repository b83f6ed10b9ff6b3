"""A row for each game and a column for each player, with their score, place or result."""

import re
from itertools import islice
from math import isclose
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import Question
from desk.imports.cells.looks import is_date, share
from desk.imports.cells.values import NOTHING, Numbers, quoted, read_place
from desk.imports.cells.words import COLUMNS, INCIDENTS, RESULTS, fold, parts_in
from desk.imports.findings import PassedOver
from desk.imports.formats.cross_tables.tables import number
from desk.imports.formats.recorders import Recorder
from desk.imports.parsing.games import GameReader
from desk.imports.readers import limits
from desk.imports.readers.sheets import Line, Sheet
from desk.imports.recognising.fields import of_the_game
from desk.imports.recognising.headings import recognise
from desk.imports.recognising.layouts import Layout
from ladder.kinds.base import outcome_of
from ladder.kinds.placings import ranked
from players.spelling import name_key

LINES_TRIED, LINES_ABOVE, MOST = 200, 10, 0.8
OF_NO_PLAYER = re.compile(
    r"check(sum)?|diff(erence)?|balance|pot|duration|minutes|hand|deal|week|session|no|nr|"
    r"location|venue|host|map|(board)?game(name|title)?|"
)
MARKS = {"win": 1, "draw": 1, "loss": 2, "w": 1, "d": 1, "l": 2}
ABSENT = {"x", "X", "DNP", "dnp"}  # Among numbers.
SCORES, PLACES = "scores", "places"


class ColumnsOfPlayers(NamedTuple):
    line: int
    headings: list[str]
    players: list[int]
    dates: list[int]


def find_table(sheet: Sheet) -> ColumnsOfPlayers | None:
    """The headings are in the first line of several cells, or below one that groups them."""
    lines = list(islice((each for each in sheet.lines() if any(each[1])), LINES_TRIED))
    full = [
        at for at, (_line, cells) in enumerate(lines[:LINES_ABOVE]) if sum(map(bool, cells)) > 1
    ]
    if len(full) > 1 and sum(map(bool, lines[full[0]][1])) < sum(map(bool, lines[full[1]][1])):
        return _table(lines[full[0] :]) or _table(lines[full[1] :])
    return _table(lines[full[0] :]) if full else None


def _table(lines: list[Line]) -> ColumnsOfPlayers | None:
    """No cell may hold a name: the headings are all that could tell who played."""
    line, headings = lines[0]
    if len(headings) > limits.MOST_COLUMNS:
        return None
    rows = [cells for _line, cells in lines[1:] if cells != headings and not _is_total(cells)]
    players: list[int] = []
    dates, known = [], []
    for column, heading in enumerate(headings):
        cells = [c for row in rows if column < len(row) and (c := row[column]) not in NOTHING]
        are_marks = not cells or share(_is_mark, cells) > 0.5
        if cells and share(is_date, cells) > MOST and not (are_marks and players):
            dates.append(column)
        elif OF_NO_PLAYER.fullmatch(fold(heading)) or INCIDENTS(heading) == "total":
            if not (heading or are_marks):
                return None
        elif COLUMNS(heading) or parts_in(heading):
            known.append((column, are_marks and bool(cells)))
            if not are_marks and parts_in(heading) and fold(heading) != "winner":
                return None
        elif are_marks and any(map(str.isalpha, heading)):
            players += [column] * bool(cells)
        else:
            return None
    if len(players) < 2:
        return None
    # Dag is a name too, if it stands among the others.
    players += [at for at, are_marks in known if are_marks and players[0] < at < players[-1]]
    return ColumnsOfPlayers(line, headings, sorted(players), dates)


def _is_mark(cell: str) -> bool:
    return bool(
        number(cell) is not None or _word(cell) in MARKS or re.fullmatch(r"\d\d?[a-z]{2}", cell)
    )


def _word(cell: str) -> str:
    return RESULTS(cell) or cell.lower()


def _is_total(cells: list[str]) -> bool:
    return INCIDENTS(next(filter(None, cells))) == "total"


def _names(headings: dict[int, str]) -> dict[int, str]:
    """Without a word such as “scores” that begins them all, as a key does in JSON."""
    first, *others = {text.partition(" ")[0] for text in headings.values()}
    if others or not (COLUMNS(first) or parts_in(first)):
        return headings
    return {at: text.removeprefix(f"{first} ") for at, text in headings.items()}


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    for sheet in sheets:
        if table := find_table(sheet):
            recorder.sheet = sheet
            Rows(table, recorder).record()


class Rows:
    def __init__(self, table: ColumnsOfPlayers, recorder: Recorder) -> None:
        self.table, self.recorder, self.kind = table, recorder, recorder.kind
        others = ["" if at in table.players else text for at, text in enumerate(table.headings)]
        wanted = of_the_game(self.kind).keys() - {"result", "first"}
        columns = {n: ats for n, ats in recognise(others, self.kind).items() if n in wanted}
        columns = ({"played_at": table.dates[:1]} if table.dates else {}) | columns
        self.layout = Layout(recorder.sheet, table.headings, table.line + 1, columns, self.kind)
        self.reader = GameReader(self.layout, recorder.reading)
        cells = [cell for column in table.players for cell in self.layout.cells_in(column)]
        self.number = Numbers(cells)
        self.are_words = share(lambda cell: number(cell) is None, cells) > 0.5
        self.are_places = self.are_words or self._are_places()
        self.names = _names({at: table.headings[at] for at in table.players})
        self.winner = next((at for at, text in enumerate(others) if fold(text) == "winner"), None)

    def _are_places(self) -> bool:
        """Only numbers that run from 1 in every row could be."""
        rows = [self._filled(row) for row in self.layout.sample_rows if not _is_total(row)]
        places = [
            "1" in row.values()
            and all(re.fullmatch(r"[1-9]\d?", c) and int(c) <= len(row) for c in row.values())
            for row in rows
            if row
        ]
        answer = self.recorder.answers.grid
        if answer in (SCORES, PLACES) or sum(places) <= MOST * len(places):
            return answer == PLACES
        choices = {PLACES: _("Places: 1 is the winner"), SCORES: _("Scores")}
        raise Question(_("What are the numbers under the players’ names?"), "grid", choices)

    def _filled(self, cells: list[str]) -> dict[int, str]:
        absent = NOTHING if self.are_words else NOTHING | ABSENT
        return {at: cells[at] for at in self.table.players if cells[at] not in absent}

    def record(self) -> None:
        used = {*self.table.players, self.winner, *self.layout.fields_by_column}
        if unused := [
            text for at, text in enumerate(self.table.headings) if text and at not in used
        ]:
            text = _("These columns are not taken for players: %s.")
            self.recorder.note(findings.ODD, self.table.line, text % ", ".join(map(quoted, unused)))
        rows = list(self.layout.rows())
        if self._ends_in_sums([cells for _line, cells in rows]):
            self.recorder.note(findings.PASSED, rows.pop()[0], _("The sums of the rows above"))
        for line, cells in rows:
            with self.recorder.at(line):
                self._record(line, cells)

    def _ends_in_sums(self, rows: list[list[str]]) -> bool:
        if self.are_places or len(rows) < 3 or any(rows[-1][at] for at in self.table.dates):
            return False
        columns = ([number(row[at]) or 0 for row in rows] for at in self.table.players)
        return all(isclose(sum(above), last) for *above, last in columns)

    def _record(self, line: int, cells: list[str]) -> None:
        filled = {} if _is_total(cells) else self._filled(cells)
        marks = {at: self._mark(cell) for at, cell in filled.items()}
        if not any(marks.values()):
            raise PassedOver(findings.PASSED, quoted(next(filter(None, cells))))
        sides = self._sides(marks)
        winner = sides.get(self._named_winner(cells), 0)
        places = self._places({sides[at]: mark for at, mark in marks.items()}, winner)
        is_placed = self.are_places or winner  # Else the ladder goes by the scores.
        seats = [
            self.recorder.seat(
                self.names[at],
                side,
                score=None if self.are_places else marks[at],
                place=places[side] if is_placed and self.kind.has_places else None,
            )
            for at, side in sides.items()
        ]
        is_duel = is_placed and self.kind.two_sided and len(places) == 2
        outcome = outcome_of((-places[1], -places[2])) if is_duel else ""
        self.recorder.games.append(self.reader.game(line, cells, seats, outcome))

    def _places(self, marks: dict[int, float], winner: int) -> dict[int, int]:
        """By side. A winner who is named must be among the best, and breaks their tie."""
        sign = 1 if self.are_places or self.kind.lower_score_wins else -1
        places = ranked({side: sign * mark for side, mark in marks.items()})
        if winner and places[winner] > 1:
            raise Refusal(_("The player who is named as the winner lacks the best result."))
        return ranked(places | {winner: 0}) if winner else places

    def _sides(self, marks: dict[int, float]) -> dict[int, int]:
        """By column. Partners have the same mark."""
        if not self.kind.two_sided or len(marks) <= 2:
            return {at: side for side, at in enumerate(marks, 1)}
        if len(distinct := list(dict.fromkeys(marks.values()))) != 2:
            raise Refusal(_("This game has more than two sides. Use a ladder with places."))
        return {at: distinct.index(mark) + 1 for at, mark in marks.items()}

    def _named_winner(self, cells: list[str]) -> int:
        """The column of the player whom the Winner column names, or -1."""
        named = "" if self.winner is None else name_key(cells[self.winner])
        return next((at for at, name in self.names.items() if name_key(name) == named), -1)

    def _mark(self, cell: str) -> float:
        if self.are_words and _word(cell) in MARKS:
            return MARKS[_word(cell)]
        return (read_place(cell) if self.are_places else self.number(cell)) or 0
