"""Tables with a row for each game between two sides."""

from collections import Counter
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.results import BY_SIDE, DRAW, ResultReader
from desk.imports.cells.values import NOTHING, field_reader, protected, read_flag, remembering
from desk.imports.cells.words import FLAGS, INCIDENTS, SIDES, USUAL_SIDES, fold
from desk.imports.findings import Findings, PassedOver
from desk.imports.parsing.bye_rows import note_bye
from desk.imports.parsing.games import GameReader, ImportedGame, split_names
from desk.imports.parsing.winners import WinnerReader, nobody_called, side_named
from desk.imports.recognising.fields import side_details
from desk.imports.recognising.layouts import Layout
from ladder.kinds.drafts import SeatDraft
from ladder.kinds.matches import written_sets
from players.spelling import name_key

MOST_SHARED_SEATS = 200_000
COLOUR_LETTERS = {"w": 1, "h": 1, "1": 1, "b": 2, "a": 2, "2": 2}


class SidesReader:
    def __init__(self, layout: Layout, reader: GameReader) -> None:
        assert layout.side_fields
        self.layout, self.reader, self.resolver = layout, reader, reader.resolver
        self.fields = layout.side_fields
        self.first = int(self.fields[0] == "player1")
        self.side_columns = [
            (side, layout.columns[name], remembering(self._names_reader(name)))
            for side, name in enumerate(self.fields, 1)
        ]
        self.readers = {}
        for field in side_details(layout.kind):
            sample = layout.sample(f"{field.name}1", f"{field.name}2")
            self.readers[field.name] = remembering(field_reader(field, sample, reader.moment))
        self.details = [
            (side, noun, column)
            for side in (1, 2)
            for noun in ("character", "ai", *self.readers)
            if (column := layout.first(f"{noun}{side}")) is not None
        ]
        self.seats: dict[tuple[Any, ...], SeatDraft] = {}
        self.seat_key = attrgetter("name_id", "side", "score", *self.readers)
        self.winners = WinnerReader(layout, reader)
        self.first_column, self.neutral = layout.first("first"), layout.first("neutral")
        self.colour = layout.first("colour") if self.fields[0] == "player" else None

    def _names_reader(self, name: str) -> Callable[[str], list[tuple[int, str]]]:
        is_list = not self.layout.kind.two_player and len(self.layout.columns[name]) == 1
        split = split_names(self.layout.sample(*self.fields))

        def read(cell: str) -> list[tuple[int, str]]:
            could_be_initials = len(cell) <= 3 and cell.isalpha()
            if INCIDENTS(cell) == "bye" or (INCIDENTS(cell) == "forfeit" and not could_be_initials):
                raise PassedOver(findings.BYE, "")
            if cell in NOTHING:
                return []
            return [self.resolver.mention(text) for text in (split(cell) if is_list else [cell])]

        return read

    def games(self) -> Iterator[ImportedGame]:
        columns = self.layout.all(*self.fields)
        for line, cells in self.reader.lines_with_players(columns):
            try:
                yield self._game(line, cells)
            except (Refusal, PassedOver) as error:
                if isinstance(error, PassedOver) and error.category == findings.BYE:
                    error.text = " · ".join(filter(None, (cells[at] for at in columns)))
                    note_bye(self.reader, line, cells, columns)
                self.reader.reject(line, error)

    def _game(self, line: int, cells: list[str]) -> ImportedGame:
        seats = [
            SeatDraft(0, number, side, label=text)
            for side, columns, read in self.side_columns
            for column in columns
            for number, text in read(cells[column])
        ][:]  # A copy has no room to spare, which counts at a million games.
        if not seats or seats[0].side == seats[-1].side:
            if any(INCIDENTS(cells[column]) == "bye" for _name, column, _read in self.winners.told):
                raise PassedOver(findings.BYE, "")
            raise Refusal(_("A player’s name is missing."))
        outcome, scores, incident, sets = self.winners.read(line, cells, seats)
        game = self.reader.game(line, cells, seats, outcome)
        if not outcome:
            if game.played_at > timezone.now():
                raise PassedOver(findings.PASSED, _("Not played yet"))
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
                seat.score = self.winners.read_number(cell)
        if self.details:
            self._add_details(cells, seats)
        game.first = self._first(cells, seats)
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

    def _first(self, cells: list[str], seats: list[SeatDraft]) -> int:
        if self.neutral is not None and read_flag(cells[self.neutral]):
            return 0
        if self.colour is not None:
            cell = cells[self.colour]
            return COLOUR_LETTERS.get(fold(cell)) or USUAL_SIDES.get(SIDES(cell), 0)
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
