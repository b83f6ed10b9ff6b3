"""What every shape of table shares: when a game was played, and on what terms."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import DATE_ABOVE, Answers, Question
from desk.imports.cells.dates import PARTLY_KNOWN, Clock, Dates, filled_in, given_date, read_time
from desk.imports.cells.looks import has_digit
from desk.imports.cells.terms import TERMS, read_remark
from desk.imports.cells.values import (
    NOTHING,
    field_reader,
    quoted,
    read_text,
    remembering,
    round_reader,
)
from desk.imports.cells.words import INCIDENTS, any_of, fold
from desk.imports.findings import Findings, PassedOver
from desk.imports.meanings import Meanings, UnknownValue
from desk.imports.parsing.byes import ImportedBye
from desk.imports.parsing.names import NameResolver
from desk.imports.parsing.parts import Part
from desk.imports.readers.sheets import Line, Sheet
from desk.imports.recognising.fields import OUTCOME_FIELDS
from desk.imports.recognising.layouts import Layout
from ladder.kinds import TIMES
from ladder.kinds.drafts import GameDraft, SeatDraft
from ladder.kinds.fields import NOTE
from ladder.kinds.matches import SETS
from ladder.kinds.two_sides import FIRST, GAMMON
from ladder.models import BaseTournament
from players.spelling import UNSTORABLE, name_key

T = TypeVar("T")

LONGEST_TOURNAMENT: int = BaseTournament._meta.get_field("name").max_length or 0


@dataclass(slots=True)
class ImportedGame(GameDraft):
    """A game, with what the file says of it beyond that."""

    sheet: Sheet = None  # type: ignore[assignment]  # Always given, but follows defaults.
    line: int = 0
    offset: timedelta | None = None  # Of its time as written, from UTC. None if it has no date.
    rank: int = 0  # Its round's place among those of the same day.
    tournament: str = ""
    tournament_k: float | None = None
    tournament_starts_on: date | None = None  # Tells two of one name apart.
    written_scores: list[float | None] | None = None  # Each player's, before a side's are summed.


class Reading(NamedTuple):
    """What the tables of one import share."""

    answers: Answers
    resolver: NameResolver
    findings: Findings
    zone: ZoneInfo
    byes: list[ImportedBye]
    meanings: Meanings
    parts: dict[str, Part]  # By the key of a tournament's name.

    def reject(self, sheet: Sheet, line: int, error: Refusal | PassedOver) -> None:
        """Puts a row that gives no game among the findings. A question is for the whole file."""
        if isinstance(error, Question):
            raise error
        if isinstance(error, PassedOver):
            self.findings.add(error.category, sheet, line, error.text)
            return
        self.findings.add(findings.BAD, sheet, line, error.message)
        self.findings.counts[findings.UNDATED] += error.field == "date"
        if isinstance(error, UnknownValue) and error.choices:
            self.meanings.meet(error.cell, error.choices)


class GameReader:
    """Reads the columns that are about a game as a whole."""

    def __init__(self, layout: Layout, reading: Reading) -> None:
        self.layout = layout
        self.reading = reading
        self.answers, self.resolver = reading.answers, reading.resolver
        self.resolver.drops_ratings &= not layout.is_export
        today, day_zero = timezone.localdate(), layout.sheet.day_zero
        self.dates = Dates(self._date_cells, self.answers.date_order, today, day_zero)
        names = ["played_at"] if "played_at" in layout else ["year", "month", "day"]
        self.date_columns = [layout.columns[name][0] for name in names if name in layout]
        in_utc = any("utc" in fold(layout.headings[column]) for column in self.date_columns)
        self.zone = ZoneInfo("UTC") if in_utc else reading.zone
        self.clock = Clock(self.zone)
        self.time_column = layout.first("time")
        self.round_column = layout.first("round")
        self.read_round = remembering(round_reader(layout.sample("round")))
        self.setup_column = layout.first("tournament_setup")
        self.read_setup = for_field("tournament_setup", lambda c: Part.from_cell(c, layout.kind))
        self.date_above = ""
        self.last_time = timezone.now()
        self.rank = 0
        self.odd_rounds = set(NOTHING)
        self.given_date = given_date(self.answers)
        if not (self.given_date or self.date_columns or "started_at" in layout):
            raise Question(_("The file has no dates. When were these games played?"), "date")
        # People write “walkover” in a note, but an export has columns that say so.
        self.remarks = ("remark",) if layout.is_export else ("remark", "note", "ending")
        readers: list[tuple[str, str, Callable[[str], Any]]] = [
            *((name, *term) for name, term in TERMS.items()),
            *((name, "unrated", read_remark) for name in self.remarks),
            *([("sets", "sets", read_text)] if layout.is_export else []),
            ("tournament", "tournament", _read_tournament),
            ("tournament_starts_on", "tournament_starts_on", self._day),
            ("external_id", "external_id", _read_label),
        ]
        readers += [
            (field.name, field.name, field_reader(field, layout.sample(field.name), self.moment))
            for field in layout.kind.game_fields
            if field not in (FIRST, GAMMON, SETS, NOTE)  # Sheets have many ways to tell these.
        ]
        self.readers = [
            (column, attribute, for_field(name, read))
            for name, attribute, read in readers
            for column in layout.all(name)
        ]

    def _date_cells(self) -> Iterator[str]:
        columns = self.layout.all(*TIMES)
        return (cells[column] for _line, cells in self.layout.rows() for column in columns)

    def _day(self, cell: str) -> date | None:
        return None if cell in NOTHING else self.dates.read(cell).date()

    def moment(self, cell: str) -> datetime | None:
        return None if cell in NOTHING else Clock(self.zone).instant(self.dates.read(cell))[0]

    def game(
        self, line: int, cells: list[str], seats: list[SeatDraft], outcome: str
    ) -> ImportedGame:
        written, is_own = self._written(cells)
        at, offset = self.clock.instant(written)
        if at != self.last_time:  # The rows of a day share one object, to save memory.
            self.last_time = at
        game = ImportedGame(self.last_time, seats, outcome, sheet=self.layout.sheet, line=line)
        if is_own:
            game.offset = offset
        for column, attribute, read in self.readers:
            if (cell := cells[column]) and (value := read(cell)) is not None:
                setattr(game, attribute, value)
        if self.setup_column is not None and (setup := cells[self.setup_column]):
            self.reading.parts[name_key(game.tournament)] = self.read_setup(setup)
        if self.round_column is not None:
            if found := self.read_round(cells[self.round_column]):
                self.rank, game.round = found
            elif (label := cells[self.round_column]) not in self.odd_rounds:
                self.odd_rounds.add(label)
                text = _("%s is no round that we know, so such games keep their places.")
                self.note(findings.ODD, line, text % quoted(label))
            # A time with an offset is a machine's, as in an export, whose order is deliberate.
            game.rank = 0 if written.tzinfo else self.rank
        return game

    def _written(self, cells: list[str]) -> tuple[datetime, bool]:
        """The game's time, and whether that is the file's own."""
        columns = self.date_columns
        text = cells[columns[0]] if len(columns) == 1 else " ".join(cells[at] for at in columns)
        if len(columns) > 1:
            text = re.sub(r"^(\d+) (\d+) ", r"\1-\2-", text.strip())
        if text in NOTHING and (start := self.layout.first("started_at")) is not None:
            text = cells[start]
        if text in NOTHING and self.answers.date == DATE_ABOVE:
            text = self.date_above
        try:
            written = None if text in NOTHING else self.dates.read(text)
        except Refusal as refusal:
            if not PARTLY_KNOWN(text):
                refusal.field = refusal.field or "played_at"
                raise
            written = None
        if is_own := written is not None:
            self.date_above = text
        elif self.given_date:
            written = filled_in(text, self.given_date)
        else:
            missing = _("The date is missing.") if text in NOTHING else _("The date is incomplete.")
            raise Refusal(missing, "date")
        assert written
        if self.time_column is not None and (clock := cells[self.time_column]) not in NOTHING:
            written = datetime.combine(written, read_time(clock))
        return written, is_own

    def lines_with_players(self, name_columns: list[int]) -> Iterator[Line]:
        """The table's rows, without titles, comments and totals."""
        layout, width = self.layout, len(self.layout.headings)
        used, first, last = layout.all(*layout.columns), name_columns[0], name_columns[-1]
        suspects = {"", *self.totals_in(first)}
        for line, cells in layout.rows():
            is_odd = cells[first] in suspects or not cells[last] or cells[0][:1] == "#"
            is_odd = is_odd or (first == last and cells.count("") > len(cells) - 2)
            if is_odd and self._is_aside(line, cells, name_columns):
                continue
            if len(cells) > width and width - 1 in used and any(cells[width:]):
                text = _("The row has more cells than there are headings. Check its separators.")
                self.note(findings.BAD, line, text)
            else:
                yield line, cells

    def totals_in(self, column: int) -> set[str]:
        """Its labels such as "Total". Short words such as Sum are names too."""
        cells = () if self.layout.is_export else self.layout.cells_in(column)
        return {cell for cell in cells if len(cell) > 4 and INCIDENTS(cell) == "total"}

    def _is_aside(self, line: int, cells: list[str], name_columns: list[int]) -> bool:
        filled = [cell for cell in cells if cell]
        names = [cells[column] for column in name_columns if cells[column]]
        is_title = len(filled) == 1 and (not names or len(cells) > 2)
        is_total = all(map(_is_total, names)) and _is_total([*names, *filled][0])
        is_comment = cells[0].startswith("# ") and 2 * len(filled) <= len(cells) + 1
        # A row that is meant for a game has two of these: a player, a result and a date.
        told = any(cells[at] for at in self.layout.all(*OUTCOME_FIELDS, "role", "fate"))
        dates = [] if "player" in self.layout else self.date_columns[:1]
        is_dated = all(has_digit(cells[at]) for at in dates)
        if not (is_title or is_total or is_comment) and bool(names) + told + is_dated > 1:
            return False
        if is_title and self.date_columns and cells[self.date_columns[0]][:1].isdigit():
            self.date_above = filled[0]
        self.note(findings.PASSED, line, quoted(filled[0]))
        return True

    def note(self, category: str, line: int, text: str) -> None:
        self.reading.findings.add(category, self.layout.sheet, line, text)

    def reject(self, line: int, error: Refusal | PassedOver) -> None:
        """Also counts which column a bad row fails on."""
        self.reading.reject(self.layout.sheet, line, error)
        if isinstance(error, Refusal):
            found = self.reading.findings
            found.counts[findings.SKEWING] += error.field in ("result", "winner", "loser", "sides")
            if (column := self.layout.first(error.field)) is not None:
                found.by_column[self.layout.label(column)] += 1

    def point_out_uneven(self, game: ImportedGame) -> None:
        ones = sum(seat.side == 1 for seat in game.seats)
        if 2 * ones != len(game.seats) and not self.layout.is_export:
            text = _("The sides are uneven: %(one)d against %(two)d.")
            self.note(findings.ODD, game.line, text % {"one": ones, "two": len(game.seats) - ones})


def _is_total(cell: str) -> bool:
    return "total" in map(INCIDENTS, [cell, *cell.split()[:4]])


def for_field(name: str, read: Callable[[str], T]) -> Callable[[str], T]:
    """Reads each value once, and puts a refusal down to this field's column."""

    def blamed(cell: str) -> T:
        try:
            return read(cell)
        except Refusal as refusal:
            refusal.field = name
            raise

    return remembering(blamed)


def split_names(sample: Iterable[str]) -> Callable[[str], list[str]]:
    """For cells that list several players. A comma or an "and" counts if most cells have one."""
    marks = [r"(?<=\S)\s*[&/+;|\n]\s*(?=\S)"]
    cells = list(sample)
    for mark in (rf"\s+(?:and|{any_of('padding', 'and')})\s+", r"\s*,\s*"):
        # In "Finch, Harold & Reese, John" the commas are within the names.
        parts = [re.split("|".join(marks), cell[:500]) for cell in cells]
        has_it = [any(re.search(mark, name) for name in names) for names in parts]
        are_turned = any(
            len(names) > 1 and all(n.count(",") == 1 for n in names) for names in parts
        )
        if 2 * sum(has_it) > len(cells) and not ("," in mark and are_turned):
            marks.append(mark)
    pattern = re.compile(rf"(?:{'|'.join(marks)})(?![^(]*\))")
    return lambda cell: [name for name in pattern.split(cell[:20_000]) if name]


def _read_label(cell: str) -> str:
    if UNSTORABLE.search(cell):
        raise Refusal(_("%s holds control characters.") % quoted(cell))
    return read_text(cell)


def _read_tournament(cell: str) -> str:
    if len(name := " ".join(_read_label(cell).split())) > LONGEST_TOURNAMENT:
        message = ngettext(
            "A tournament’s name can have at most %d character.",
            "A tournament’s name can have at most %d characters.",
            LONGEST_TOURNAMENT,
        )
        raise Refusal(message % LONGEST_TOURNAMENT)
    return name
