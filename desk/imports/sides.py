"""Tables with a row for each game between two sides."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from desk.imports import findings
from desk.imports.cells import (
    NOTHING,
    Numbers,
    protected,
    quoted,
    read_flag,
    read_text,
    remembering,
)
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
    outcome_of,
    sets_won,
)
from desk.imports.rows import Row, Terms, split_names
from desk.imports.words import EVENTS, FLAGS, SIDES, fold
from ladder.systems.drafts import SeatDraft
from players.lookup import LEAST_LIKENESS
from players.refusals import Refusal
from players.spelling import name_key, search_key

COLOUR_LETTERS = {"w": 1, "h": 1, "1": 1, "b": 2, "a": 2, "2": 2}


def brilliancy_reader(sample: list[str]) -> Callable[[str], float | None]:
    """A spreadsheet keeps 85% as 0.85."""
    read = Numbers(small=True)
    is_share = len(sample) > 1 and all(cell.startswith(("0.", "0,")) for cell in sample)
    scale = 100 if is_share and not any("%" in cell for cell in sample) else 1
    return lambda cell: None if (value := read(cell)) is None else value * scale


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


class TwoSides:
    def __init__(self, layout: Layout, terms: Terms) -> None:
        assert layout.side_fields
        self.layout, self.terms, self.roster = layout, terms, terms.reading.roster
        self.fields = layout.side_fields
        self.winner_is_first = self.fields[0] == "winner"
        self.first = int(self.fields[0] == "player1")
        self.name_columns = [layout.columns[name] for name in self.fields]
        self.side_columns = [
            (side, columns, remembering(self._names_reader(name)))
            for side, name, columns in zip((1, 2), self.fields, self.name_columns, strict=True)
        ]
        self.details = [
            (side, noun, column)
            for side in (1, 2)
            for noun in ("character", "ai", "brilliancy")
            if (column := layout.first(f"{noun}{side}")) is not None
        ]
        self.read_brilliancy = remembering(
            brilliancy_reader(layout.sample("brilliancy1", "brilliancy2"))
        )

        scored = ("score1", "score2", "winner_score", "loser_score")
        self.read_number = remembering(Numbers(layout.sample(*scored)))
        self.score_columns = self._pairs("score1", "score2")
        self.score_columns = self.score_columns or self._pairs("sets1", "sets2")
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
        self.draw, self.first_column, self.neutral = map(layout.first, ("draw", "first", "neutral"))
        self.colour = layout.first("colour") if self.fields[0] == "player" else None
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

    def _names_reader(self, name: str) -> Callable[[str], list[tuple[int, str]]]:
        is_list = not self.layout.system.two_player and len(self.layout.columns[name]) == 1
        split = split_names(self.layout.sample(*self.fields))

        def read(cell: str) -> list[tuple[int, str]]:
            if EVENTS(cell) == "bye" or (EVENTS(cell) == "forfeit" and len(fold(cell)) != 3):
                raise PassedOver(findings.BYE, "")
            if cell in NOTHING:
                return []
            return [self.roster.mention(text) for text in (split(cell) if is_list else [cell])]

        return read

    def games(self) -> Iterator[Row]:
        columns = [column for side in self.name_columns for column in side]
        for line, cells in self.terms.lines_with_players(columns):
            try:
                yield self._game(line, cells)
            except (Refusal, PassedOver) as error:
                if isinstance(error, PassedOver) and error.kind == findings.BYE:
                    error.text = " · ".join(filter(None, (cells[at] for at in columns)))
                self.terms.note(line, error)

    def _game(self, line: int, cells: list[str]) -> Row:
        seats = [
            SeatDraft(0, number, side, label=text)
            for side, columns, read in self.side_columns
            for column in columns
            for number, text in read(cells[column])
        ][:]  # A copy has no room to spare, which counts at a million games.
        if not seats or seats[0].side == seats[-1].side:
            if any(EVENTS(cells[column]) == "bye" for _name, column, _read in self.told):
                raise PassedOver(findings.BYE, "")
            raise Refusal(_("A player’s name is missing."))
        outcome, scores, event = self._verdict(line, cells, seats)
        game = self.terms.game(line, cells, seats, outcome)
        if event == "forfeit":
            game.unrated = "forfeit"
        elif event == "gammon":
            game.gammon = "gammon" in self.layout.system.fields
        if scores:
            for seat in seats:
                seat.score = scores[seat.side - 1]
        elif len(self.score_columns) == 1 and not event:  # Perhaps one side's score is known.
            for seat in seats:
                cell = cells[self.score_columns[0][seat.side - 1]]
                seat.score = self.read_number(cell)
        if self.details:
            self._add_details(cells, seats)
        game.first = self._first(cells, seats)
        return game

    def _add_details(self, cells: list[str], seats: list[SeatDraft]) -> None:
        for seat in seats:
            own = {noun: cells[column] for side, noun, column in self.details if side == seat.side}
            character, is_ai = own.get("character", ""), bool(self.read_flag(own.get("ai", "")))
            if character or is_ai:
                seat.name_id, _text = self.roster.mention(protected(seat.label), character, is_ai)
            seat.brilliancy = self.read_brilliancy(own.get("brilliancy", ""))

    def _verdict(self, line: int, cells: list[str], seats: list[SeatDraft]) -> Verdict:
        """A named winner counts for more than a score."""
        outcome, scores, event = "", None, ""
        for name, column, read in self.told:
            said = self._told(name, cells[column], read, seats)
            if outcome and said.outcome and said.outcome != outcome:
                raise Refusal(_("The winner and the result contradict each other."))
            outcome, scores, event = outcome or said[0], scores or said[1], event or said[2]
        if self.set_columns:
            text = " ".join(cells[at] for at in self.set_columns if cells[at] not in NOTHING)
            said = self._told("score", text, self.read_plain, seats)
            scores, event = scores or said.scores, event or said.event
        if self.draw is not None and self.read_flag(cells[self.draw]):
            outcome = DRAW

        own, own_event = self._scores(cells, self.score_columns or self.winner_score_columns)
        event = event or own_event
        if event in ("bye", "unplayed"):
            raise PassedOver(findings.BYE if event == "bye" else findings.PASSED, _("Not played"))
        if event == "retired":
            scores = own = None
        if self.winner_is_first:
            level = own or scores
            is_draw = outcome == DRAW or (level and level[0] == level[1] and not event)
            outcome = DRAW if is_draw else SIDE_1
        if own and not self.score_columns:
            if not outcome and own[0] != own[1]:
                raise Refusal(_("The winner is missing."))
            own = own[::-1] if outcome == SIDE_2 else own
        elif own and scores and not outcome and outcome_of(own) != outcome_of(scores):
            outcome, own = outcome_of(scores), None
        if scores and outcome in (SIDE_1, SIDE_2) and outcome_of(scores) != outcome:
            scores = scores[::-1]  # One cell often has the winner's score first.
        if scores := own or scores:
            outcome = outcome or outcome_of(scores)
            if outcome_of(scores) not in (outcome, DRAW) and not event:
                text = _("The score is %g–%g, but the result is taken as it is written.") % scores
                self.terms.reading.findings.add(findings.ODD, self.layout.sheet, line, text)
        if not outcome:
            raise Refusal(
                _("The row does not say who won.") if event else _("The result is missing.")
            )
        return Verdict(outcome, scores, event)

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

    def _first(self, cells: list[str], seats: list[SeatDraft]) -> int:
        if self.neutral is not None and self.read_flag(cells[self.neutral]):
            return 0
        if self.colour is not None:
            cell = cells[self.colour]
            return COLOUR_LETTERS.get(fold(cell)) or USUAL_SIDES.get(SIDES(cell), 0)
        if self.first_column is None:
            return self.first
        return first_side(cells[self.first_column], seats, self.plain)


def first_side(cell: str, seats: list[SeatDraft], results: Results) -> int:
    if cell in ("1", "2"):
        return int(cell)
    if cell in NOTHING or cell in ("0", "0.0", "0,0") or fold(cell) == "unknown":
        return 0
    side = side_named(cell, seats) or results.side(cell) or {"yes": 1, "no": 2}.get(FLAGS(cell))
    if not side:
        raise nobody_called(cell, seats, _("Who moved first must be 1, 2 or a name, not %(cell)s."))
    return side


def without_mirrors(games: list[Row]) -> list[Row]:
    """A table of players and their opponents may list every game twice, once from each side."""

    def seen_from(game: Row, side: int) -> tuple[Any, ...]:
        players = sorted((seat.side == side, name_key(seat.label)) for seat in game.seats)
        result = game.outcome if game.outcome == DRAW else game.outcome == BY_SIDE[side]
        return (game.played_at, game.round, result, *players)

    if Counter(seen_from(game, 1) for game in games) != Counter(seen_from(g, 2) for g in games):
        return games
    awaited: Counter[tuple[Any, ...]] = Counter()
    kept = []
    for game in games:
        if awaited[seen_from(game, 1)]:
            awaited[seen_from(game, 1)] -= 1
        else:
            awaited[seen_from(game, 2)] += 1
            kept.append(game)
    return kept
