"""Tables with a row for each player in a game, and those that hold a whole line-up in a row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.roles import read_role
from desk.imports.cells.values import (
    NOTHING,
    field_reader,
    quoted,
    read_flag,
    read_text,
)
from desk.imports.cells.words import INCIDENTS, fold
from desk.imports.findings import PassedOver
from desk.imports.parsing.games import GameReader, ImportedGame, for_field, split_names
from desk.imports.parsing.seat_places import SeatPlaces
from desk.imports.parsing.seat_results import Cells, SeatResults, result_field
from desk.imports.readers.sheets import Line
from desk.imports.recognising.fields import of_the_game
from desk.imports.recognising.layouts import Layout, Shape
from ladder.kinds.drafts import SeatDraft
from ladder.kinds.mafia import Mafia
from players.spelling import name_key

OCCASION = ("played_at", "year", "month", "day", "time", "tournament", "round")
WITH_POPULATION = re.compile(r"(.+?)\s*[(:=]\s*(\d[\d\s.,]*)\)?")

Key = tuple[str, ...]


class SeatsReader:
    def __init__(self, layout: Layout, reader: GameReader) -> None:
        self.layout, self.reader = layout, reader
        self.mention = lru_cache(maxsize=2**16)(reader.resolver.mention)
        results = SeatPlaces if layout.kind.has_places else SeatResults
        self.results = results(layout, reader, self._rows_speak_of_their_players())
        self.parts = layout.kind.parts
        self.readers = {
            field.name: for_field(
                field.name, field_reader(field, layout.sample(field.name), reader.moment)
            )
            for field in layout.kind.seat_fields
            if not field.name.endswith("_id")
        }
        if isinstance(layout.kind, Mafia):
            self.readers["role"] = for_field("role", partial(read_role, layout.kind))
        self.of_the_game = of_the_game(layout.kind)
        self.own_columns = [(name, columns[0]) for name, columns in layout.columns.items()]
        self.shared_columns = [
            column
            for name, column in self.own_columns
            if name in self.of_the_game and name not in ("result", "first", "remark", "note")
        ]
        lists = (*self.parts, "killed_by_maniac")
        self.split = {name: split_names(layout.sample(name)) for name in lists}

    def _rows_speak_of_their_players(self) -> bool:
        """Whether the rows of a game often differ in their result. If not, they name its winner."""
        column = self.layout.first(result_field(self.layout))
        if column is None or self.layout.shape != Shape.SEATS:
            return False
        games = groupby(self._keyed(enumerate(self.layout.sample_rows)), itemgetter(0))
        told = [{row[column] for _key, (_line, row) in rows} - NOTHING for _key, rows in games]
        return 4 * sum(len(cells) > 1 for cells in told) >= len(told)

    def games(self) -> Iterator[ImportedGame]:
        for lines in self._groups():
            seats = [(n, {name: row[at] for name, at in self.own_columns}) for n, row in lines]
            yield from self._game(lines, seats)

    def line_ups(self) -> Iterator[ImportedGame]:
        columns = self.layout.all("player", "finisher", *self.parts)
        for line, row in self.reader.lines_with_players(columns):
            yield from self._game([(line, row)], [(line, seat) for seat in self._unfold(row)])

    def _groups(self) -> Iterator[list[Line]]:
        """Each game's lines, in the order of the games' last lines. They need not be together.

        Game numbers often start again every evening, so the occasion is part of a game's key. But
        a single line with another date is a slip, to be reported and not to be left out quietly.
        """
        sizes: Counter[Key] = Counter()
        ends = {}
        totals = self.reader.totals_in(player := self.layout.columns["player"][0])
        for key, (end, row) in self._keyed(self.layout.rows()):
            if row[player] not in totals:
                sizes[key] += 1
                ends[key] = end
        unfinished: dict[Key, list[Line]] = {}
        lines = self._keyed(self.reader.lines_with_players(self.layout.columns["player"]))
        for _number, run in groupby(lines, lambda item: item[0][0] or item[0]):
            keyed = list(run)
            keys = dict.fromkeys(key for key, _line in keyed)
            usual = max(keys, key=sizes.__getitem__)
            for key, line in keyed:
                unfinished.setdefault(usual if sizes[key] == 1 else key, []).append(line)
            for key in keys:
                if key in unfinished and unfinished[key][-1][0] >= ends.get(key, 0):
                    yield unfinished.pop(key)
        yield from unfinished.values()

    def _keyed(self, lines: Iterable[Line]) -> Iterator[tuple[Key, Line]]:
        """Each line with its game's number and occasion. Blanks continue the line above."""
        columns = self.layout.columns
        number = self.layout.first("game" if "game" in columns else "external_id")
        occasion = [columns[name][0] for name in OCCASION if name in columns]
        above = ["" for _column in [number, *occasion]]
        for line, row in lines:
            own = ["" if number is None else row[number], *(row[at] for at in occasion)]
            if own[0] in ("", above[0]) and (number is not None or not any(own[1:2])):
                own = [cell or earlier for cell, earlier in zip(own, above, strict=True)]
            above = own
            yield tuple(own), (line, row)

    def _unfold(self, row: list[str]) -> Iterator[Cells]:
        """The seats in a row: from numbered columns, and from columns named for a role or fate."""
        columns = self.layout.columns
        shared = {name: row[at] for name, at in self.own_columns if name in self.of_the_game}
        players = columns.get("player", [])
        numbered = [name for name, ats in columns.items() if len(ats) == len(players) > 1]
        seats = [{name: row[columns[name][n]] for name in numbered} for n in range(len(players))]
        seats = [seat for seat in seats if seat.get("player", "") not in NOTHING]
        for place, at in enumerate(columns.get("finisher", ()), 1):
            if row[at] not in NOTHING:
                seats.append({"player": row[at], "place": str(place)})
        by_name = {name_key(seat["player"]): seat for seat in seats}

        def named(field: str) -> Iterator[str]:
            cells = (row[at] for at in columns.get(field, ()) if row[at] not in NOTHING)
            return (name for cell in cells for name in self.split[field](cell))

        part_field = self.layout.kind.part.name if self.layout.kind.part else ""
        for part in self.parts:
            for place, text in enumerate(named(part)):
                seat = {"player": text}
                if part_field == "fate" and (found := WITH_POPULATION.fullmatch(text)):
                    seat = {"player": found[1], "population": found[2]}
                elif part_field == "fate" and len(columns[part]) > place:
                    beside = columns[part][place] + 1
                    if beside in columns.get("population", ()):
                        seat["population"] = row[beside]
                known = by_name.get(name_key(seat["player"]))
                if known is None or known.get(part_field):
                    seats.append(known := seat)
                known.update(seat | {part_field: part})
        if "killed_by_maniac" not in numbered:
            victims = set(map(name_key, named("killed_by_maniac")))
            for seat in seats:
                seat["killed_by_maniac"] = "yes" if name_key(seat["player"]) in victims else ""
            seats += ({"stray": key} for key in victims - {name_key(s["player"]) for s in seats})
        if part_field == "role" and "role" not in numbered:
            for seat in seats:
                seat.setdefault("role", next(iter(self.parts)))  # The rest had no special role.
        return (shared | seat for seat in seats)

    def _game(self, lines: list[Line], seats: list[tuple[int, Cells]]) -> Iterator[ImportedGame]:
        start, shared = lines[0][0], lines[0][1].copy()
        line, drafts = start, []  # The line that an error is reported on.
        try:
            for number, row in lines[1:]:
                line = number
                self._share(shared, row)
            for number, cells in seats:
                line = number
                self.results.translate(cells)
                drafts.append(self._seat(cells))
            line = start
            game = self.reader.game(start, shared, drafts, "")
            self.results.settle(game, [cells for _line, cells in seats])
        except (Refusal, PassedOver) as error:
            if isinstance(error, Refusal) and error.seat is not None:
                line = seats[error.seat][0]
            self.reader.reject(line, error)
        else:
            yield game

    def _share(self, shared: list[str], row: list[str]) -> None:
        """What holds for the whole game may be on any of its lines, but has to agree."""
        for column in self.shared_columns:
            if shared[column] in NOTHING:
                shared[column] = row[column]
            elif row[column] not in NOTHING and _differ(row[column], shared[column]):
                message = _("%(own)s differs from %(other)s on the game’s other lines.")
                cells = {"own": quoted(row[column]), "other": quoted(shared[column])}
                raise Refusal(message % cells)

    def _seat(self, cells: Cells) -> SeatDraft:
        if "stray" in cells:
            message = _("The maniac’s victim, %s, is not in the game.")
            raise Refusal(message % quoted(cells["stray"]))
        if INCIDENTS(cells["player"]) == "bye" and not self.parts:
            raise PassedOver(findings.BYE, cells["player"])
        is_ai = bool(read_flag(cells.get("ai", "")))
        name = cells["player"] or cells.get("character", "")
        number, text = self.mention(name, cells.get("character", ""), is_ai)
        seat = SeatDraft(0, number, label=text)
        if (part := self.layout.kind.part) and not self.layout.kind.two_sided:
            cells.setdefault(part.name, cells.get("result", ""))  # A fate is its player's result.
        for name, read in self.readers.items():
            try:
                if cell := cells.get(name):
                    setattr(seat, name, read(cell))
            except Refusal as refusal:
                raise (
                    self.results.unknown(refusal.message, cell or "") if name == "fate" else refusal
                ) from None
        if read_text(other := cells.get("handover", "")):
            seat.handover_name_id, _text = self.mention(other, cells.get("handover_character", ""))
        return seat


def _differ(one: str, other: str) -> bool:
    return one != other and fold(one.removesuffix(".0")) != fold(other.removesuffix(".0"))
