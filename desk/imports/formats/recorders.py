"""Turning what a format has read into the same games and byes as a table gives."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import DATE_ABOVE, Question
from desk.imports.cells.dates import Clock, given_date, read_date
from desk.imports.cells.values import protected, quoted, remembering
from desk.imports.cells.words import INCIDENTS
from desk.imports.findings import PassedOver
from desk.imports.parsing.byes import ImportedBye
from desk.imports.parsing.games import LONGEST_TOURNAMENT, ImportedGame, Reading
from desk.imports.parsing.parts import Part
from desk.imports.progress import ROWS_BETWEEN_REPORTS, OnProgress
from desk.imports.readers.sheets import Sheet
from ladder.kinds.base import Kind
from ladder.kinds.checks import LAST_ROUND
from ladder.kinds.drafts import SeatDraft
from ladder.kinds.matches import Scores, are_storable, written_sets
from players.spelling import UNSTORABLE, name_key
from tournaments.formats.divided import DIVISION
from tournaments.leagues.parts import part_name

# Programs fill an odd field with a player such as “Bye”, “Bye A” or “zz_bye”.
STAND_IN = re.compile(r"(z+[ _]?)?bye([ _]?\d{1,2}| [a-z]|,? bye)?", re.IGNORECASE)


def is_bye(name: str) -> bool:
    return bool(STAND_IN.fullmatch(name)) or INCIDENTS(name) == "bye"


def no_result_yet(one: str, other: str) -> PassedOver:
    words = {"one": quoted(one), "other": quoted(other)}
    return PassedOver(findings.PASSED, _("%(one)s and %(other)s have no result yet.") % words)


class Recorder:
    def __init__(self, sheet: Sheet, reading: Reading, kind: Kind, on_progress: OnProgress) -> None:
        self.sheet = sheet  # The one being read. A format of several files moves it on.
        self.reading, self.kind, self.on_progress = reading, kind, on_progress
        self.answers = reading.answers
        self.games: list[ImportedGame] = []
        self.line = 0
        self._clock = Clock(reading.zone)
        self._mention = remembering(lambda name: reading.resolver.mention(protected(name)))
        self._above: datetime | None = None
        self._undated = 0
        self.given_date = given_date(self.answers)

    def date(self, text: str, order: str = "") -> datetime:
        return read_date(text, order or self.answers.date_order)

    def note(self, category: str, line: int, text: str) -> None:
        self.reading.findings.add(category, self.sheet, line, text)

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """What is recorded within is from this line, and a refusal spoils only that."""
        self.line = line
        try:
            yield
        except (Refusal, PassedOver) as error:
            self.reading.reject(self.sheet, line, error)

    def event(self, name: str, otherwise: str = "") -> str:
        """The tournament's name: the user's, the file's, or a made-up one."""
        name = UNSTORABLE.sub(" ", self.answers.tournament or name or otherwise)
        return Truncator(" ".join(name.split())).chars(LONGEST_TOURNAMENT)

    def part(self, event: str, label: str, **details: Any) -> str:
        """The name of a division, which is then made as one of its event's."""
        label = " ".join(UNSTORABLE.sub(" ", label).split())
        label = DIVISION % label.upper() if len(label) <= 2 else label
        parts, name = self.reading.parts, part_name(event, label)
        parts.setdefault(name_key(name), Part(event, len(parts), **details))
        return name

    def set_format(self, tournament: str, format: str) -> None:
        parts, key = self.reading.parts, name_key(tournament)
        parts[key] = parts.get(key, Part())._replace(own_format=format)

    def seat(self, name: str, side: int, **facts: Any) -> SeatDraft:
        number, text = self._mention(name)
        return SeatDraft(0, number, side, label=text, **facts)

    def sets(self, sets: Sequence[Scores]) -> str:
        """As they are stored, or nothing if the ladder cannot keep them."""
        is_kept = "sets" in self.kind.fields and not self.kind.lower_score_wins
        return written_sets(sets) if is_kept and sets and are_storable(sets) else ""

    def game(
        self, written: datetime | None, seats: list[SeatDraft], outcome: str, **terms: Any
    ) -> None:
        at, offset = self._clock.instant(self._dated(written))
        game = ImportedGame(at, seats, outcome, sheet=self.sheet, line=self.line, **terms)
        game.offset = offset if written else None
        game.rank = game.rank or game.round or 0
        if len(self.games) % ROWS_BETWEEN_REPORTS == 0:
            length = max(self.sheet.length, self.line)
            self.on_progress(_("Reading the rows"), self.line, length)
        self.games.append(game)

    def duel(
        self,
        written: datetime | None,
        names: Sequence[str],
        outcome: str,
        scores: Sequence[float | None] = (None, None),
        **terms: Any,
    ) -> None:
        seats = [self.seat(names[at], at + 1, score=scores[at]) for at in (0, 1)]
        self.game(written, seats, outcome, **terms)

    def bye(
        self,
        written: datetime | None,
        name: str,
        points: float,
        tournament: str,
        round: int | None,
        is_excused: bool = False,
    ) -> None:
        if tournament and round and round <= LAST_ROUND:
            at, _offset = self._clock.instant(self._dated(written))
            where = (self.sheet, self.line, at, tournament, round)
            mention, is_excused = self._mention(name)[0], is_excused or points < 1
            self.reading.byes.append(ImportedBye(*where, mention, points, is_excused))
            name = _("%(name)s, round %(round)d") % {"name": name, "round": round}
        self.note(findings.BYE, self.line, UNSTORABLE.sub(" ", name[:200]))

    def _dated(self, written: datetime | None) -> datetime:
        self._above = written or self._above
        above = self._above if self.answers.date == DATE_ABOVE else None
        if known := written or above or self.given_date:
            return known
        self._undated += 1
        raise Refusal(_("The date is missing."), "date")

    def finished(self) -> list[ImportedGame]:
        if self._undated and not self.games:
            raise Question(_("The file has no dates. When were these games played?"), "date")
        if not self.games and not self.reading.findings.counts:
            raise Refusal(_("The file has no results."), "file")
        return self.games
