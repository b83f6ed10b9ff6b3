"""Tables with a row for each game between two sides."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.results import BY_SIDE, DRAW, ResultReader, outcome_in, read_colour
from desk.imports.cells.values import (
    NOTHING,
    field_reader,
    protected,
    quoted,
    read_flag,
)
from desk.imports.cells.words import FLAGS, INCIDENTS, any_of, fold
from desk.imports.findings import Findings, PassedOver
from desk.imports.parsing.bare_seats import bare_seat
from desk.imports.parsing.bye_rows import note_bye
from desk.imports.parsing.games import GameReader, ImportedGame, for_field, split_names
from desk.imports.parsing.named_sides import nobody_called, side_named
from desk.imports.parsing.winners import WinnerReader
from desk.imports.readers.sheets import Line
from desk.imports.recognising.fields import side_details
from desk.imports.recognising.layouts import Layout
from ladder.kinds.drafts import SeatDraft
from ladder.kinds.matches import written_sets
from ladder.kinds.two_sides import TwoSides
from players.spelling import name_key

MOST_SHARED_SEATS = 100_000
RUNS_ON = re.compile(rf"(?<=[\w.])(\s*[&/]|\s(\+|and|{any_of('padding', 'and')}))$")


class SidesReader:
    def __init__(self, layout: Layout, reader: GameReader) -> None:
        assert layout.side_fields
        self.layout, self.reader, self.resolver = layout, reader, reader.resolver
        self.fields = layout.side_fields
        self.first = int(self.fields[0] == "player1")
        self.side_columns = [
            (side, layout.columns[name], for_field(name, self._names_reader(name)))
            for side, name in enumerate(self.fields, 1)
        ]
        self.readers = {}
        for field in side_details(layout.kind):
            sample = layout.sample(f"{field.name}1", f"{field.name}2")
            self.readers[field.name] = for_field(
                f"{field.name}1", field_reader(field, sample, reader.moment)
            )
        self.details = [
            (side, noun, column)
            for side in (1, 2)
            for noun in ("character", "ai", *self.readers)
            if (column := layout.first(f"{noun}{side}")) is not None
        ]
        is_bare = isinstance(layout.kind, TwoSides) and not self.details
        self.new_seat = bare_seat if is_bare else SeatDraft
        self.seats: dict[tuple[Any, ...], SeatDraft] = {}
        self.seat_key = attrgetter("name_id", "side", "score", *self.readers)
        self.winners = WinnerReader(layout, reader)
        self.first_column, self.neutral = layout.first("first"), layout.first("neutral")
        own = () if self.fields[0] == "winner" else (("colour", 1),)
        colours = (*own, ("colour1", 1), ("colour2", 2))
        self.colours = [(at, side) for name, side in colours for at in layout.all(name)]
        self.tells_first = bool(self.colours or layout.all("first", "neutral"))

    def _names_reader(self, name: str) -> Callable[[str], list[tuple[int, str]]]:
        is_list = not self.layout.kind.two_player and len(self.layout.columns[name]) == 1
        split = split_names(self.layout.sample(*self.fields))

        def read(cell: str) -> list[tuple[int, str]]:
            could_be_initials = len(cell) <= 3 and cell.isalpha()
            if INCIDENTS(cell) == "bye" or (INCIDENTS(cell) == "forfeit" and not could_be_initials):
                raise PassedOver(findings.BYE, "")
            if cell in NOTHING:
                return []
            if name in ("winner", "loser") and fold(cell) == DRAW:
                raise Refusal(_("A draw needs the names of both players."))
            if RUNS_ON.search(cell) and not self.layout.is_export:
                raise Refusal(_("The partner in %s is missing.") % quoted(cell))
            return [self.resolver.mention(text) for text in (split(cell) if is_list else [cell])]

        return read

    def games(self) -> Iterator[ImportedGame]:
        columns = self.layout.all(*self.fields)
        lines = self.reader.lines_with_players(columns)
        if any(map(RUNS_ON.search, self.layout.sample(*self.fields))):
            lines = self._with_partners(lines, columns)
        for line, cells in lines:
            try:
                yield self._game(line, cells)
            except (Refusal, PassedOver) as error:
                if isinstance(error, PassedOver) and error.category == findings.BYE:
                    error.text = " · ".join(filter(None, (cells[at] for at in columns)))
                    note_bye(self.reader, line, cells, columns)
                self.reader.reject(line, error)

    def _with_partners(self, lines: Iterator[Line], columns: list[int]) -> Iterator[Line]:
        """A row with "Ann &" is joined to the one below, if that holds only the partners."""
        others = [at for at in self.layout.fields_by_column if at not in columns]
        both = pairwise(chain(lines, [(0, [])]))
        for (line, cells), (_next, below) in both:
            runs_on = [at for at in columns if RUNS_ON.search(cells[at])]
            if runs_on and below and not any(below[at] for at in others):
                next(both)
                if self.layout.kind.two_player:
                    text = _("Doubles, with the next line. They belong on a ladder for teams.")
                    self.reader.note(findings.PASSED, line, text)
                    continue
                for at in runs_on:
                    cells[at] = f"{RUNS_ON.sub('', cells[at])} & {below[at]}".rstrip()
            yield line, cells

    def _game(self, line: int, cells: list[str]) -> ImportedGame:
        seats = [
            self.new_seat(0, number, side, label=text)
            for side, columns, read in self.side_columns
            for column in columns
            for number, text in read(cells[column])
        ][:]  # A copy has no room to spare, which counts at a million games.
        if not seats or seats[0].side == seats[-1].side:
            if any(INCIDENTS(cells[column]) == "bye" for _name, column, _read in self.winners.told):
                raise PassedOver(findings.BYE, "")
            raise Refusal(_("A player’s name is missing."))
        if len(seats) > 2:  # A doubles sheet has a lone player in both of the side's columns.
            seats = [*{(seat.side, seat.label): seat for seat in seats}.values()]
        white = self._white(cells) if self.colours else 0
        outcome, scores, incident, sets = self.winners.read(line, cells, seats, white)
        game = self.reader.game(line, cells, seats, outcome)
        if not outcome:
            if game.played_at > timezone.now():
                raise PassedOver(findings.PASSED, _("Not played yet"))
            if incident == "forfeit":
                raise PassedOver(findings.PASSED, _("A forfeit, but the row does not say whose."))
            text = _("The row does not say who won.") if incident else _("The result is missing.")
            raise Refusal(text)
        if incident == "forfeit":
            game.unrated = "forfeit"
        elif incident == "gammon":
            game.gammon = "gammon" in self.layout.kind.fields
        if sets:
            game.sets = written_sets(sets)
        if scores:
            for seat in seats:
                seat.score = scores[seat.side - 1]
        elif len(self.winners.score_columns) == 1 and not incident:
            # Perhaps one side's score is known.
            for seat in seats:
                cell = cells[self.winners.score_columns[0][seat.side - 1]]
                seat.score = None if outcome_in(cell) else self.winners.read_number(cell)
        if self.details:
            self._add_details(cells, seats)
        game.first = self._first(cells, seats, white) if self.tells_first else self.first
        if len(seats) > 2:
            self.reader.point_out_uneven(game)
        # Checking writes places, and the score of sets, into the seats.
        if len(seats) == 2 and not (game.sets or self.layout.kind.has_places):
            seats[:] = map(self._shared, seats)
        return game

    def _shared(self, seat: SeatDraft) -> SeatDraft:
        """Games share equal seats, which would otherwise be half of a large import's memory."""
        key = self.seat_key(seat)
        if len(self.seats) < MOST_SHARED_SEATS:
            return self.seats.setdefault(key, seat)
        return self.seats.get(key, seat)

    def _add_details(self, cells: list[str], seats: list[SeatDraft]) -> None:
        for seat in seats:
            own = {noun: cells[column] for side, noun, column in self.details if side == seat.side}
            character, is_ai = own.get("character", ""), bool(read_flag(own.get("ai", "")))
            if character or is_ai:
                seat.name_id, _text = self.resolver.mention(protected(seat.label), character, is_ai)
            for name, read in self.readers.items():
                setattr(seat, name, read(own.get(name, "")))

    def _white(self, cells: list[str]) -> int:
        """The side whose colour moves first, or 0."""
        colours = ((read_colour(cells[at]), side) for at, side in self.colours)
        return next((side if colour == 1 else 3 - side for colour, side in colours if colour), 0)

    def _first(self, cells: list[str], seats: list[SeatDraft], white: int) -> int:
        if self.neutral is not None and read_flag(cells[self.neutral]):
            return 0
        if self.colours and (white or self.first_column is None):
            return white
        if self.first_column is None:
            return self.first
        return first_side(cells[self.first_column], seats, self.winners.plain)


def first_side(cell: str, seats: list[SeatDraft], results: ResultReader) -> int:
    if cell in ("1", "2"):
        return int(cell)
    if cell in NOTHING or cell in ("0", "0.0", "0,0") or fold(cell) == "unknown":
        return 0
    side = side_named(cell, seats) or results.side(cell) or {"yes": 1, "no": 2}.get(FLAGS(cell))
    if not side:
        raise nobody_called(cell, seats, _("Who moved first must be 1, 2 or a name, not %(cell)s."))
    return side


def without_mirrors(games: list[ImportedGame], found: Findings) -> list[ImportedGame]:
    """A table of players and their opponents may list every game twice, once from each side."""

    def seen_from(game: ImportedGame, side: int) -> tuple[Any, ...]:
        players = sorted((seat.side == side, name_key(seat.label)) for seat in game.seats)
        result = game.outcome if game.outcome == DRAW else game.outcome == BY_SIDE[side]
        return (game.played_at, game.round, result, *players)

    awaited: Counter[tuple[Any, ...]] = Counter()
    kept, mirrors = [], []
    for game in games:
        if awaited[seen_from(game, 1)]:
            awaited[seen_from(game, 1)] -= 1
            mirrors.append(game)
        else:
            awaited[seen_from(game, 2)] += 1
            kept.append(game)
    if 2 * len(mirrors) <= len(kept):
        return games  # So few are rematches, which the other player wrote down.
    for game in mirrors:
        found.add(findings.PASSED, game.sheet, game.line, _("The same game, from the other side"))
    return kept
