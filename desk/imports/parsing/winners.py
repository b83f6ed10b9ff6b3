"""Who won a game between two sides, from all that its row says: names, words and scores."""

import re
from collections.abc import Callable

from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import Question
from desk.imports.cells.results import (
    BY_SIDE,
    DRAW,
    SIDE_1,
    SIDE_2,
    CellResult,
    ResultReader,
    Scores,
    code_meanings,
    is_in_order,
    result_of_sets,
)
from desk.imports.cells.values import NOTHING, Numbers, quoted, read_flag, read_text, remembering
from desk.imports.cells.words import FLAGS, INCIDENTS, RESULTS, USUAL_SIDES, parts_in
from desk.imports.findings import PassedOver
from desk.imports.parsing.games import GameReader, split_names
from desk.imports.recognising.layouts import Layout
from ladder.kinds.drafts import SeatDraft
from ladder.kinds.matches import are_storable
from players.lookup import LEAST_LIKENESS
from players.spelling import name_key, search_key

ReadCell = Callable[[str], CellResult | None]


def side_named(cell: str, seats: list[SeatDraft]) -> int:
    """The side of the player that a cell names, or 0."""
    for seat in seats:
        if seat.label == cell:
            return seat.side
    key = name_key(read_text(cell))
    return next((seat.side for seat in seats if name_key(seat.label) == key), 0)


def nobody_called(cell: str, seats: list[SeatDraft], message: str) -> Refusal:
    names = [seat.label for seat in seats]
    message %= {"cell": quoted(cell), "players": ", ".join(names)}
    if near := process.extractOne(
        cell, names, scorer=fuzz.WRatio, processor=search_key, score_cutoff=LEAST_LIKENESS
    ):
        message += " " + _("Did you mean “%(name)s”?") % {"name": near[0]}
    return Refusal(message)


class WinnerReader:
    def __init__(self, layout: Layout, reader: GameReader) -> None:
        assert layout.side_fields
        self.layout, self.reader = layout, reader
        self.winner_is_first = layout.side_fields[0] == "winner"
        self.name_columns = [layout.columns[name] for name in layout.side_fields]
        numbers = Numbers(layout.sample("score1", "score2", "winner_score", "loser_score"))
        # Brackets hold a tie-break or a shoot-out.
        self.read_number = remembering(lambda cell: numbers(re.sub(r"(?<=\d) ?\(\d+\)$", "", cell)))
        self.score_columns = self._pairs("score1", "score2") or self._pairs("sets1", "sets2")
        self.winner_score_columns = self._pairs("winner_score", "loser_score")
        self.headings = [layout.headings[columns[0]] for columns in self.name_columns]
        self.sides = USUAL_SIDES | {
            parts.labels[0]: side
            for side, parts in enumerate(map(parts_in, self.headings), 1)
            if parts and parts.labels and not parts.labels[0].isdigit()
        }
        self.side_2_scores_first = self._side_2_scores_first()
        self.plain = ResultReader(self.sides, {})
        self.read_plain = self._reader(self.plain)
        told = ["result", "score"]
        told = told if self.winner_is_first else ["winner", "loser", *told]
        self.told = [
            (name, layout.columns[name][0], self._reader(self._results(name), name))
            for name in told
            if name in layout
        ]
        self.set_columns = [] if layout.is_export else layout.all("sets")
        self.remarks = layout.all(*reader.remarks, "forfeit")
        self.draw = layout.first("draw")

    def _pairs(self, one: str, two: str) -> list[tuple[int, int]]:
        return list(zip(self.layout.all(one), self.layout.all(two), strict=False))

    def _side_2_scores_first(self) -> bool:
        """Under "Away, Home" or "Black, White", a result may follow the columns, or custom."""
        if answer := self.reader.answers.first_score:
            return answer == "2"
        layout, (one, two) = self.layout, self.name_columns
        is_by_name = parts_in(self.headings[0]) and "1" not in self.headings[0]
        if one < two or not is_by_name or "winner" in layout or self.score_columns:
            return False
        if example := next(filter(is_in_order, layout.sample("result", "score", "sets")), ""):
            message = _("Whose score comes first in %s?") % quoted(example)
            raise Question(message, "first_score", {"2": self.headings[1], "1": self.headings[0]})
        return False

    def _reader(self, results: ResultReader, name: str = "") -> ReadCell:
        """Reads a column's cells as side 1 sees them."""
        parts = parts_in(self.layout.headings[self.layout.columns[name][0]]) if name else None
        labels = set(parts.labels if parts else ()) - {"winner", "loser"}
        is_of_side_2 = 2 in map(self.sides.get, labels)  # As "Player 2 won" is.

        def read(cell: str) -> CellResult | None:
            is_turned = self.side_2_scores_first and is_in_order(cell)
            is_turned |= is_of_side_2 and len(cell) > 1 and bool(RESULTS(cell) or FLAGS(cell))
            said = results(cell)
            return said.turned() if said and is_turned else said

        return remembering(read)

    def _results(self, name: str) -> ResultReader:
        sample, codes = self.layout.sample(name), {}
        if not self.winner_is_first and name != "score" and any(len(c) < 3 for c in sample):
            column, players = self.layout.columns[name][0], self.name_columns
            cells = (
                row[column]
                for _line, row in self.layout.rows()
                if row[column] not in (row[players[0][0]], row[players[1][0]], "")
            )
            holds = "results" if name == "result" else "winners"
            codes = code_meanings(cells, holds, self.reader.answers.codes)
        return ResultReader(self.sides, codes, sample if name != "score" else ())

    def read(self, line: int, cells: list[str], seats: list[SeatDraft]) -> CellResult:
        """A named winner counts for more than a score. The outcome is empty if nothing tells it."""
        outcome_of = self.layout.kind.outcome_of
        outcome, in_one_cell, incident, sets = self._said(cells, seats)
        score_columns = self.score_columns or self.winner_score_columns
        _outcome, apart, own_incident, sets_apart = self._scores(cells, score_columns)
        incident = incident or own_incident or self._remarked(cells)
        if incident in ("bye", "unplayed"):
            category = findings.BYE if incident == "bye" else findings.PASSED
            raise PassedOver(category, _("Not played"))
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
        if in_one_cell and outcome in (SIDE_1, SIDE_2) and outcome_of(in_one_cell) != outcome:
            in_one_cell = in_one_cell[::-1]  # One cell often has the winner's score first.

        if scores := apart or in_one_cell:
            outcome = outcome or outcome_of(scores)
            if outcome_of(scores) not in (outcome, DRAW) and not incident:
                text = _("The score is %g–%g, but the result is taken as it is written.") % scores
                self.reader.note(findings.ODD, line, text)
        return CellResult(outcome, scores, incident, self._fitting(sets or sets_apart, scores))

    def _fitting(self, sets: tuple[Scores, ...], scores: Scores | None) -> tuple[Scores, ...]:
        """The sets, whichever way round they give the score. Others are left out."""
        rules = self.layout.kind.match_rules
        if not sets or rules.lower_wins or not are_storable(sets):
            return ()
        ways = (sets, CellResult(sets=sets).turned().sets)
        return next((way for way in ways if rules.tally(way) == scores), ())

    def _remarked(self, cells: list[str]) -> str:
        """A remark such as "Ann retired" means that the score does not tell who won."""
        for column in self.remarks:
            if cell := cells[column]:
                if INCIDENTS(cell) == "forfeit":
                    return "forfeit"
                if INCIDENTS(cell.split()[-1]) == "retired":
                    return "retired"
        return ""

    def _said(self, cells: list[str], seats: list[SeatDraft]) -> CellResult:
        """What the columns say that each hold a whole result."""
        found = [self._told(name, cells[column], read, seats) for name, column, read in self.told]
        if self.set_columns:
            text = " ".join(cells[at] for at in self.set_columns if cells[at] not in NOTHING)
            found.append(self._told("score", text, self.read_plain, seats))
        if self.draw is not None and read_flag(cells[self.draw]):
            return CellResult(DRAW, next((said.scores for said in found if said.scores), None))
        if len(found) == 1:
            return found[0]
        outcomes = {said.outcome for said in found} - {""}
        if len(outcomes) > 1:
            raise Refusal(_("The winner and the result contradict each other."))
        scored = next((said for said in found if said.scores), CellResult())
        incident = next((said.incident for said in found if said.incident), "")
        return scored._replace(outcome="".join(outcomes), incident=incident)

    def _told(self, name: str, cell: str, read: ReadCell, seats: list[SeatDraft]) -> CellResult:
        if name == "loser":
            return self._told("winner", cell, read, seats).turned()
        if name == "winner" and cell and (side := self._side_named(cell, seats)):
            return CellResult(BY_SIDE[side])
        if (said := read(cell)) is not None:
            return said
        if side := self._side_named(cell, seats):
            return CellResult(BY_SIDE[side])
        if name == "winner":
            message = _("The winner, %(cell)s, is none of the players: %(players)s.")
            raise nobody_called(cell, seats, message)
        if self.winner_is_first or (name == "score" and len(self.told) > 1):
            return CellResult()  # A margin or a remark. The winner is known without it.
        raise nobody_called(cell, seats, _("%(cell)s is not a result, such as 1–0 or a name."))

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
                if incident := INCIDENTS(cells[left]) or INCIDENTS(cells[right]):
                    return CellResult(incident=incident)
                raise
            if one is not None and two is not None:
                sets.append((one, two))
            elif one is not two and not self.told and not self.winner_is_first:
                raise Refusal(_("One of the two scores is missing."))
        return result_of_sets(sets) if sets else CellResult()
