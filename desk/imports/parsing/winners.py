"""Who won a game between two sides, from all that its row says: names, words and scores."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import WHITE, Question
from desk.imports.cells.looks import has_digit
from desk.imports.cells.results import (
    BY_SIDE,
    DRAW,
    NIL,
    OPPOSITE,
    SIDE_1,
    SIDE_2,
    CellResult,
    ResultReader,
    Scores,
    code_meanings,
    is_code,
    is_in_order,
    outcome_in,
    read_colour,
    read_phrase,
    result_of_sets,
)
from desk.imports.cells.terms import incident_in
from desk.imports.cells.values import NOTHING, Numbers, quoted, read_flag, remembering
from desk.imports.cells.words import (
    ABSENCES,
    FLAGS,
    INCIDENTS,
    RESULTS,
    USUAL_SIDES,
    labels_in,
    parts_in,
)
from desk.imports.findings import PassedOver
from desk.imports.meanings import NEITHER_CAME, UNPLAYED, UnknownValue, meanings_for
from desk.imports.parsing.games import GameReader, for_field, split_names
from desk.imports.parsing.named_sides import nearest_name, nobody_called, side_named
from desk.imports.parsing.unplayed import UnplayedScores
from desk.imports.recognising.headings import BY_RESULT
from desk.imports.recognising.layouts import Layout
from ladder.kinds.drafts import SeatDraft
from ladder.kinds.matches import are_storable
from ladder.kinds.two_sides import shown_scores

ReadCell = Callable[[str], CellResult | None]
UNTOLD = CellResult()


class WinnerReader:
    def __init__(self, layout: Layout, reader: GameReader) -> None:
        assert layout.side_fields
        self.layout, self.reader = layout, reader
        self.winner_is_first = layout.side_fields[0] == "winner"
        self.name_columns = [layout.columns[name] for name in layout.side_fields]
        self.meanings, self.names = reader.reading.meanings, set(layout.sample(*layout.side_fields))
        scores = layout.sample("score1", "score2", "winner_score", "loser_score")
        numbers = Numbers(scores)
        # Brackets hold a tie-break or a shoot-out.
        self.read_number = for_field(
            "score1" if "score1" in layout else "winner_score",
            lambda cell: numbers(re.sub(r"(?<=\d) ?\(\d+\)$", "", cell)),
        )
        self.score_columns = self._pairs("score1", "score2") or self._pairs("sets1", "sets2")
        self.winner_score_columns = self._pairs("winner_score", "loser_score")
        self.headings = [layout.headings[columns[0]] for columns in self.name_columns]
        self.sides = USUAL_SIDES | {
            parts.labels[0]: side
            for side, parts in enumerate(map(parts_in, self.headings), 1)
            if parts and parts.labels and not parts.labels[0].isdigit()
        }
        self.first_score = self._first_score()
        self.plain = ResultReader(self.sides, {})
        self.choices: dict[str, dict[str, str]] = {}  # What each column's unknown values can mean.
        self.read_plain = self._reader(self.plain)
        self.is_told = self.winner_is_first or bool(
            layout.all("winner", "loser", "result", "score")
        )
        sample = list(self._sample_scores())
        self.unplayed = UnplayedScores(layout, self.meanings, sample)
        # One cell may have the winner's score first, but not where the second is often better.
        behind = sum(layout.kind.outcome_of(scores) == SIDE_2 for scores in sample)
        self.may_turn_scores = self.winner_is_first or behind < max(2, len(sample) / 4)
        told = ["result", "score", "ending"]
        told = told if self.winner_is_first else ["winner", "loser", *told]
        self.told = [
            (name, layout.columns[name][0], self._reader(self._results(name), name))
            for name in told
            if name in layout
        ]
        self.set_columns = [] if layout.is_export else layout.all("sets")
        self.remarks = layout.all(*reader.remarks, "forfeit")
        self.draw, self.ending = layout.first("draw"), layout.first("ending")
        # Under "Winner, Loser", a remark may be the only place for a draw.
        self.draw_columns = layout.all("draw") + (self.remarks if self.winner_is_first else [])
        self.incident_in = remembering(incident_in)
        only_names = {name for name in self.names if self.plain(name) is None}
        self.columns_of_names = {n for n in told if not only_names.isdisjoint(layout.sample(n))}

    def _pairs(self, one: str, two: str) -> list[tuple[int, int]]:
        return list(zip(self.layout.all(one), self.layout.all(two), strict=False))

    def _sample_scores(self) -> Iterator[Scores]:
        found = list(map(remembering(self.plain), self.layout.sample("result", "score")))
        for row in self.layout.sample_rows:
            with suppress(Refusal):
                found.append(self._scores(row, self.score_columns or self.winner_score_columns))
        return (said.scores for said in found if said and said.scores)

    def _first_score(self) -> str:
        """Whose result a cell gives, where custom and the order of the columns disagree."""
        layout, (one, two) = self.layout, self.name_columns
        if (answer := self.reader.answers.first_score) or "winner" in layout or self.score_columns:
            return answer
        sample, choices = layout.sample("result", "score", "sets"), {}
        examples = list(filter(is_in_order, sample))
        if two < one and parts_in(self.headings[0]) and "1" not in self.headings[0]:
            choices = {"2": self.headings[1], "1": self.headings[0]}  # As in "Away, Home".
            owners = (labels_in(layout.headings[at]) for at in layout.all("result"))
            if "opponent" not in layout and not any(owners):
                examples += (cell for cell in sample if outcome_in(cell) == SIDE_2)
        elif "opponent" in layout and 2 in map(read_colour, layout.sample("colour")):
            is_chess = ResultReader({}, {}, examples).is_chess
            choices = {WHITE: _("White"), "1": self.headings[0]} if is_chess else {}
        if choices and examples:
            message = _("Whose result is %s?")
            if is_in_order(examples[0]):
                message = _("Whose score comes first in %s?")
            raise Question(message % quoted(examples[0]), "first_score", choices)
        return ""

    def _reader(self, results: ResultReader, name: str = "") -> ReadCell:
        """Reads a column's cells as side 1 sees them."""
        heading = self.layout.headings[self.layout.columns[name][0]] if name else ""
        is_of_side_2 = 2 in map(self.sides.get, labels_in(heading) - {*BY_RESULT})
        turns = is_of_side_2 != (name == "loser")
        who = self.headings[turns] or (_("Side 2") if turns else _("Side 1"))
        choices = self.choices[name] = meanings_for(self.layout.kind, who)

        def read(cell: str) -> CellResult | None:
            is_own = outcome_in(cell) and (len(cell) > 1 or "L" in results.codes)
            is_turned = self.first_score == "2" and bool(is_own or is_in_order(cell))
            if name != "ending":
                cell = self.meanings.translate(cell, choices, results.codes)
            # As in a column headed "Player 2 won".
            is_turned |= is_of_side_2 and len(cell) > 1 and bool(RESULTS(cell) or FLAGS(cell))
            said = results(cell)
            return said.turned() if said and is_turned else said

        return remembering(read)

    def _results(self, name: str) -> ResultReader:
        if name in ("score", "ending"):
            return self.plain
        sample, codes = [cell for cell in self.layout.sample(name) if cell not in self.names], {}
        if not self.winner_is_first and any(map(is_code, sample)):
            column, players = self.layout.columns[name][0], self.name_columns
            cells = (
                row[column]
                for _line, row in self.layout.rows()
                if row[column] not in (row[players[0][0]], row[players[1][0]], "")
            )
            holds = "results" if name == "result" else "winners"
            codes = code_meanings(cells, holds, self.reader.answers.codes)
        if self.unplayed.guesses.get("0-0") == NEITHER_CAME:
            sample = [cell for cell in sample if self.plain(cell) != CellResult(scores=NIL)]
        return ResultReader(self.sides, codes, sample)

    def read(self, line: int, cells: list[str], seats: list[SeatDraft], white: int) -> CellResult:
        """A named winner counts for more than a score. The outcome is empty if nothing tells it."""
        outcome_of = self.layout.kind.outcome_of
        outcome, in_one_cell, incident, sets = self._said(cells, seats, white)
        pairs = self.score_columns or self.winner_score_columns
        scored = self._scores(cells, pairs) if pairs else UNTOLD
        outcome, apart, sets_apart = outcome or scored.outcome, scored.scores, scored.sets
        incident = incident or scored.incident or self._remarked(cells)
        if incident in ("bye", "unplayed"):
            category = findings.BYE if incident == "bye" else findings.PASSED
            raise PassedOver(category, _("Not played"))
        scores, named = apart or in_one_cell, SIDE_1 if self.winner_is_first else outcome
        if scores and min(scores) <= 0 and (said := self.unplayed.read(scores, named)):
            return said
        if incident == "retired":
            in_one_cell = apart = None  # Whoever retired may have been ahead.

        if self.winner_is_first and outcome != DRAW:
            # Level sets are more likely a match that was broken off, or was half written down.
            scores = apart or (None if sets else in_one_cell)
            may_be_drawn = not incident and (self.draw is None or cells[self.draw] in NOTHING)
            outcome = DRAW if may_be_drawn and scores and scores[0] == scores[1] else SIDE_1
            if outcome == DRAW:
                text = _("The scores are level, so this is a draw, though a winner is named.")
                self.reader.note(findings.ODD, line, text)
        if apart and not self.score_columns:  # They are the winner's and the loser's.
            if not outcome and apart[0] != apart[1]:
                return CellResult(incident=incident)
            apart = apart[::-1] if outcome == SIDE_2 else apart
        elif apart and in_one_cell and not outcome and outcome_of(apart) != outcome_of(in_one_cell):
            apart = None  # Points in total, where sets decide.
        if in_one_cell and self.may_turn_scores and outcome_of(in_one_cell[::-1]) == outcome:
            in_one_cell = in_one_cell[::-1]

        if scores := apart or in_one_cell:
            outcome = outcome or outcome_of(scores)
            if outcome_of(scores) not in (outcome, DRAW) and not incident:
                text = _(
                    "The score is %s, but the result is taken as it is written."
                ) % shown_scores(scores)
                self.reader.note(findings.ODD, line, text)
        elif not (outcome or incident) and self.ending is not None:
            # With no winner, how the game ended is all that is told.
            return self._told("", cells[self.ending], self.read_plain, seats)
        sets = sets or sets_apart
        return CellResult(outcome, scores, incident, sets and self._fitting(sets, scores))

    def _fitting(self, sets: tuple[Scores, ...], scores: Scores | None) -> tuple[Scores, ...]:
        """The sets, whichever way round they give the score. Others are left out."""
        rules = self.layout.kind.match_rules
        if rules.lower_wins or not are_storable(sets):
            return ()
        ways = (sets, CellResult(sets=sets).turned().sets)
        return next((way for way in ways if rules.tally(way) == scores), ())

    def _remarked(self, cells: list[str]) -> str:
        """A remark such as "Ann retired" means that the score does not tell who won."""
        for column in self.remarks:
            said = cells[column] and self.incident_in(cells[column])
            if said in ("forfeit", "retired"):
                return said
        return ""

    def _is_called_drawn(self, cells: list[str]) -> bool:
        if self.draw is not None and read_flag(cells[self.draw]):
            return True
        remarks = (cells[column] for column in self.draw_columns)
        return any(RESULTS(cell) == "draw" and cell not in self.names for cell in remarks if cell)

    def _said(self, cells: list[str], seats: list[SeatDraft], white: int) -> CellResult:
        """What the columns say that each hold a whole result."""
        found = []
        for name, column, read in self.told:
            cell = cells[column]
            if white == 2 and (colours := labels_in(cell) & {"white", "black"}):
                cell = cell if side_named(cell, seats) else f"side{1 + ('white' in colours)}"
            said = self._told(name, cell, read, seats)
            is_turned = white == 2 and self.first_score == WHITE and is_in_order(cell)
            found.append(said.turned() if is_turned else said)
        if self.set_columns:
            text = " ".join(cells[at] for at in self.set_columns if cells[at] not in NOTHING)
            found.append(self._told("score", text, self.read_plain, seats))
        if self.draw_columns and self._is_called_drawn(cells):
            return CellResult(DRAW, next((said.scores for said in found if said.scores), None))
        if len(found) < 2:
            return found[0] if found else UNTOLD
        outcomes = {said.outcome for said in found} - {""}
        if len(outcomes) > 1:
            raise Refusal(_("The winner and the result contradict each other."), "result")
        scored = next((said for said in found if said.scores), UNTOLD)
        incident = next((said.incident for said in found if said.incident), "")
        return scored._replace(outcome="".join(outcomes), incident=incident)

    def _told(self, name: str, cell: str, read: ReadCell, seats: list[SeatDraft]) -> CellResult:
        has_names = name in self.columns_of_names
        side = self._side_named(cell, seats) if cell and (has_names or name in BY_RESULT) else 0
        # A player called Drew is no draw, even in a game that they did not play.
        if side or (has_names and cell in self.names) or (said := read(cell)) is None:
            side = side or self._side_named(cell, seats)
            said = CellResult(BY_SIDE[side]) if side else self._unknown(name, cell, seats)
        return said.turned() if name == "loser" else said

    def _unknown(self, name: str, cell: str, seats: list[SeatDraft]) -> CellResult:
        """Unless the cell is a remark, or a player written another way, it is asked about."""
        if " " in cell and (said := read_phrase(cell, lambda text: side_named(text, seats))):
            return said.turned() if name == "loser" else said
        resolver, incident = self.reader.resolver, self.incident_in(cell)
        is_spare = name == "ending" or (
            name == "score" and (len(self.told) > 1 or self.winner_is_first)
        )
        is_margin = self.winner_is_first and (incident or len(cell) < 3 or has_digit(cell))
        if is_spare or is_margin:
            return CellResult(incident=incident)  # The winner is known without it.
        near = nearest_name(cell, seats)
        may_be_a_name = near or name in self.columns_of_names
        for seat in seats if may_be_a_name or resolver.choices else ():
            if resolver.person(seat.label) == resolver.person(cell):
                return CellResult(BY_SIDE[seat.side])
        message = _("%(cell)s is not a result, such as 1–0 or a name.")
        if name in BY_RESULT:
            message = _("The winner, %(cell)s, is none of the players: %(players)s.")
        refusal, choices = nobody_called(cell, seats, message), self.choices.get(name, {})
        if cell in self.names or not choices:
            raise refusal  # A slip in this one row.
        if may_be_a_name:
            labels = [near] if near else [seat.label for seat in seats]
            resolver.strays[cell] = [n for n in resolver.strays.get(cell, labels) if n in labels]
            choices = {} if near else {"draw": _("Draw"), UNPLAYED: choices[UNPLAYED]}
        raise UnknownValue(refusal.message, cell, choices, name)

    def _side_named(self, cell: str, seats: list[SeatDraft]) -> int:
        """By its players, or by the heading of their column."""
        if side := side_named(cell, seats):
            return side
        if self.headings.count(cell) == 1:
            return self.headings.index(cell) + 1
        if len(seats) == 2:
            return 0
        sides = {side_named(name, seats) for name in split_names([cell])(cell)}
        return sides.pop() if len(sides) == 1 else 0

    def _scores(self, cells: list[str], pairs: list[tuple[int, int]]) -> CellResult:
        sets = []
        for left, right in pairs:
            try:
                one, two = self.read_number(cells[left]), self.read_number(cells[right])
            except Refusal:
                if said := self._in_words(cells[left], cells[right]):
                    return said
                raise
            if one is not None and two is not None:
                sets.append((one, two))
            elif one is not two and not self.is_told:
                raise Refusal(_("One of the two scores is missing."))
        return result_of_sets(sets) if sets else UNTOLD

    def _in_words(self, one: str, two: str) -> CellResult | None:
        """Two score cells such as "W" and "L", "+" and "-", or "3" and "DQ"."""
        if incident := INCIDENTS(one) or INCIDENTS(two):
            outcomes = {(False, True): SIDE_1, (True, False): SIDE_2, (True, True): DRAW}
            absent = (bool(ABSENCES(one)), bool(ABSENCES(two)))
            return CellResult(outcomes.get(absent, ""), incident=incident)
        if (outcome := outcome_in(one)) and OPPOSITE[outcome] == outcome_in(two):
            return CellResult(outcome)
        return self.plain(one + two) if {one, two} == {"+", "-"} else None
