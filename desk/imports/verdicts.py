"""Who won a game between two sides, from all that its row says: names, words and scores."""

import re
from collections.abc import Callable

from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from desk.imports import findings
from desk.imports.cells import NOTHING, Numbers, quoted, read_flag, read_text, remembering
from desk.imports.findings import PassedOver
from desk.imports.headings import USUAL_SIDES, parts_in
from desk.imports.layouts import Layout
from desk.imports.results import (
    BY_SIDE,
    DRAW,
    SIDE_1,
    SIDE_2,
    Results,
    Scores,
    Verdict,
    code_meanings,
    sets_won,
)
from desk.imports.rows import Terms, split_names
from desk.imports.words import EVENTS
from ladder.systems.drafts import SeatDraft
from ladder.systems.two_sides import outcome_of
from players.lookup import LEAST_LIKENESS
from players.refusals import Refusal
from players.spelling import name_key, search_key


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


class Verdicts:
    def __init__(self, layout: Layout, terms: Terms) -> None:
        assert layout.side_fields
        self.layout, self.terms = layout, terms
        self.winner_is_first = layout.side_fields[0] == "winner"
        self.name_columns = [layout.columns[name] for name in layout.side_fields]
        numbers = Numbers(layout.sample("score1", "score2", "winner_score", "loser_score"))
        # Brackets hold a tie-break or a shoot-out.
        self.read_number = remembering(lambda cell: numbers(re.sub(r"(?<=\d) ?\(\d+\)$", "", cell)))
        self.score_columns = self._pairs("score1", "score2") or self._pairs("sets1", "sets2")
        self.winner_score_columns = self._pairs("winner_score", "loser_score")
        self.sides = USUAL_SIDES | self._sides_in_headings()
        self.plain = Results(self.sides, {})
        self.read_plain = remembering(self.plain)
        told = ("result", "score") if self.winner_is_first else ("winner", "result", "score")
        self.told = [
            (name, layout.columns[name][0], remembering(self._results(name)))
            for name in told
            if name in layout
        ]
        self.set_columns = layout.columns.get("sets", [])
        self.draw = layout.first("draw")
        self.read_flag = remembering(read_flag)

    def _pairs(self, one: str, two: str) -> list[tuple[int, int]]:
        columns = self.layout.columns
        return list(zip(columns.get(one, ()), columns.get(two, ()), strict=False))

    def _sides_in_headings(self) -> dict[str, int]:
        found = [parts_in(self.layout.headings[columns[0]]) for columns in self.name_columns]
        return {
            parts.labels[0]: side
            for side, parts in enumerate(found, 1)
            if parts and parts.labels and not parts.labels[0].isdigit()
        }

    def _results(self, name: str) -> Results:
        sample, codes = self.layout.sample(name), {}
        if not self.winner_is_first and name != "score" and any(len(c) < 3 for c in sample):
            column, players = self.layout.columns[name][0], self.name_columns
            cells = (
                row[column]
                for _line, row in self.layout.rows()
                if row[column] not in (row[players[0][0]], row[players[1][0]], "")
            )
            kind = "winners" if name == "winner" else "results"
            codes = code_meanings(cells, kind, self.terms.reading.answers.codes)
        return Results(self.sides, codes, sample if name != "score" else ())

    def read(self, line: int, cells: list[str], seats: list[SeatDraft]) -> Verdict:
        """A named winner counts for more than a score. The outcome is empty if nothing tells it."""
        outcome, in_one_cell, event, is_of_sets = self._said(cells, seats)
        apart, own_event = self._scores(cells, self.score_columns or self.winner_score_columns)
        event = event or own_event
        if event in ("bye", "unplayed"):
            raise PassedOver(findings.BYE if event == "bye" else findings.PASSED, _("Not played"))
        if event == "retired":
            in_one_cell = apart = None  # Whoever retired may have been ahead.

        if self.winner_is_first and outcome != DRAW:
            # Level sets are more likely a match that was broken off, or was half written down.
            scores = apart or (None if is_of_sets else in_one_cell)
            outcome = DRAW if scores and scores[0] == scores[1] and not event else SIDE_1
        if apart and not self.score_columns:  # They are the winner's and the loser's.
            if not outcome and apart[0] != apart[1]:
                return Verdict(event=event)
            apart = apart[::-1] if outcome == SIDE_2 else apart
        elif apart and in_one_cell and not outcome and outcome_of(apart) != outcome_of(in_one_cell):
            apart = None  # Points in total, where sets decide.
        if in_one_cell and outcome in (SIDE_1, SIDE_2) and outcome_of(in_one_cell) != outcome:
            in_one_cell = in_one_cell[::-1]  # One cell often has the winner's score first.

        if scores := apart or in_one_cell:
            outcome = outcome or outcome_of(scores)
            if outcome_of(scores) not in (outcome, DRAW) and not event:
                text = _("The score is %g–%g, but the result is taken as it is written.") % scores
                self.terms.reading.findings.add(findings.ODD, self.layout.sheet, line, text)
        return Verdict(outcome, scores, event)

    def _said(self, cells: list[str], seats: list[SeatDraft]) -> Verdict:
        """What the columns say that each hold a whole result."""
        found = [self._told(name, cells[column], read, seats) for name, column, read in self.told]
        if self.set_columns:
            text = " ".join(cells[at] for at in self.set_columns if cells[at] not in NOTHING)
            found.append(self._told("score", text, self.read_plain, seats))
        if self.draw is not None and self.read_flag(cells[self.draw]):
            return Verdict(DRAW, next((said.scores for said in found if said.scores), None))
        if len(found) == 1:
            return found[0]
        outcomes = {said.outcome for said in found} - {""}
        if len(outcomes) > 1:
            raise Refusal(_("The winner and the result contradict each other."))
        scored = next((said for said in found if said.scores), Verdict())
        event = next((said.event for said in found if said.event), "")
        return scored._replace(outcome="".join(outcomes), event=event)

    def _told(
        self, name: str, cell: str, read: Callable[[str], Verdict | None], seats: list[SeatDraft]
    ) -> Verdict:
        if name == "winner" and cell and (side := self._side_named(cell, seats)):
            return Verdict(BY_SIDE[side])
        if (said := read(cell)) is not None:
            return said
        if side := self._side_named(cell, seats):
            return Verdict(BY_SIDE[side])
        if name == "winner":
            message = _("The winner, %(cell)s, is none of the players: %(players)s.")
            raise nobody_called(cell, seats, message)
        if self.winner_is_first or (name == "score" and len(self.told) > 1):
            return Verdict()  # A margin or a remark. The winner is known without it.
        raise nobody_called(cell, seats, _("%(cell)s is not a result, such as 1–0 or a name."))

    def _side_named(self, cell: str, seats: list[SeatDraft]) -> int:
        if len(seats) == 2:
            return side_named(cell, seats)
        sides = {side_named(name, seats) for name in split_names([cell])(cell)}
        return side_named(cell, seats) or (sides.pop() if len(sides) == 1 else 0)

    def _scores(self, cells: list[str], pairs: list[tuple[int, int]]) -> tuple[Scores | None, str]:
        sets = []
        for left, right in pairs:
            try:
                one, two = self.read_number(cells[left]), self.read_number(cells[right])
            except Refusal:
                if event := EVENTS(cells[left]) or EVENTS(cells[right]):
                    return None, event
                raise
            if one is not None and two is not None:
                sets.append((one, two))
            elif one is not two and not self.told and not self.winner_is_first:
                raise Refusal(_("One of the two scores is missing."))
        return sets_won(sets) if sets else None, ""
