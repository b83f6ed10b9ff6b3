"""Everything that an import would do, worked out without storing anything."""

import ctypes
import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter

from django.utils import timezone
from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import Answers, Question
from desk.imports.cells.values import quoted
from desk.imports.cells.words import fold
from desk.imports.findings import Findings
from desk.imports.formats import find_documents
from desk.imports.formats.documents import Document
from desk.imports.meanings import Meanings
from desk.imports.models import ColumnChoices
from desk.imports.parsing.games import GameReader, ImportedGame, Reading
from desk.imports.parsing.names import NameResolver
from desk.imports.parsing.player_lists import Listed, read_list, take_list
from desk.imports.parsing.seats import SeatsReader
from desk.imports.parsing.two_sides import SidesReader, without_mirrors
from desk.imports.planning.revisions import MOST_CORRECTIONS, Revision
from desk.imports.planning.sorting_out import sort_out, sort_out_byes
from desk.imports.planning.tournaments.editions import Edition
from desk.imports.progress import ROWS_BETWEEN_REPORTS, OnProgress
from desk.imports.readers.sheets import Source, blaming_file
from desk.imports.recognising.fields import IGNORE, fields_for
from desk.imports.recognising.layouts import Layout, Shape
from desk.imports.recognising.locating import find_layouts
from desk.imports.recognising.own_logs import with_owner
from ladder.actions.games import check_open
from ladder.kinds.checks import GameChecker
from ladder.kinds.drafts import seats_of
from ladder.models import Ladder, StartingRating
from players.models import Account, Club

HARMLESS_SHARE = 0.02


@contextmanager
def without_collector() -> Iterator[None]:
    """Python would search millions of rows for cycles again and again, and they have none."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        fold.cache_clear()  # Its texts lie among the rows, whose memory they would hold on to.
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)  # Or glibc keeps what the rows took, while a worker needs it to rate them.


class Plan:
    """`make` fills this in. If that raises a `Question`, what was found by then is still here."""

    def __init__(
        self, ladder: Ladder, sources: Sequence[Source], answers: Answers, by: Account | None
    ) -> None:
        self.ladder, self.sources, self.answers, self.by = ladder, sources, answers, by
        self.resolver = NameResolver(ladder, answers.names, answers.turn_names)
        self.findings = Findings()
        self.choices = ColumnChoices.objects.filter(ladder=ladder).first() or ColumnChoices()
        self.meanings = Meanings(ladder.kind, answers.meanings, self.choices.meanings)
        zone = Club.current().zone
        self.reading = Reading(answers, self.resolver, self.findings, zone, [], self.meanings, {})
        self.layouts: list[Layout] = []
        self.documents: list[Document] = []  # The files that are no tables.
        self.left_out: list[Edition] = []
        self.date_order = ""  # If the dates needed one.
        self.games: list[ImportedGame] = []  # The new ones, in rating order.
        self.known = 0
        self.revision = Revision()
        self.editions: list[Edition] = []
        self.starts: list[StartingRating] = []

    def make(self, on_progress: OnProgress) -> None:
        check_open(self.ladder)
        self.meanings.check()
        self.documents, others = find_documents(self.sources, self.answers, self._lists_games)
        if others:
            self._find_layouts(others)
        listed: list[Listed] = []
        tables = [d.games(self.reading, self.ladder.kind, on_progress) for d in self.documents]
        for layout in self.layouts:
            if layout.shape == Shape.PLAYERS:
                listed += read_list(layout, self.ladder, self.reading)
            else:
                tables.append(self._read(layout, on_progress))

        on_progress(_("Checking the games"), 0, 1)
        self.resolver.look_up(alias for entry in listed for alias in entry.aliases)
        self.starts = take_list(listed, self.ladder, self.reading, self.by)
        self.resolver.resolve(seat for table in tables for seat in seats_of(table))
        if tables := [rows for rows in map(self._checked, tables) if rows]:
            self.games, self.known, self.revision, self.editions, self.left_out = sort_out(
                self.ladder, self.reading, tables
            )
        elif self.reading.byes:
            self.editions, self.left_out = sort_out_byes(self.ladder, self.reading)
        wanted = self.games + [correction.draft() for correction in self.revision.corrections]
        names = set(map(attrgetter("name_id"), seats_of(wanted)))
        if "handover_name_id" in self.ladder.kind.fields:
            names |= {seat.handover_name_id or 0 for seat in seats_of(wanted)}
        self.resolver.keep(names | {bye.name.pk for e in self.editions for bye in e.byes})

    def check_ready(self) -> None:
        """Refuses a plan that still needs a word from the user."""
        if self.resolver.ambiguous:
            text = self.resolver.new_players[next(iter(self.resolver.ambiguous))]
            message = _("%s fits more than one player. Who is meant?")
            raise Question(message % quoted(str(text)), "names")
        if self.is_skewed:
            message = _(
                "Too many results cannot be read. Without those rows, the ratings would be skewed."
            )
            raise Refusal(message)
        if (count := self.findings.counts[findings.BAD]) and not self.answers.skip_invalid:
            message = _("Nothing was stored, because of the bad rows (%d). Fix them, or skip them.")
            raise Refusal(message % count, "skip_invalid")
        if max(len(self.revision.corrections), len(self.revision.voids)) > MOST_CORRECTIONS:
            message = ngettext(
                "One import corrects at most %d game. Undo the earlier import instead.",
                "One import corrects at most %d games. Undo the earlier import instead.",
                MOST_CORRECTIONS,
            )
            raise Refusal(message % MOST_CORRECTIONS, "changed")

    @property
    def is_skewed(self) -> bool:
        """Rows that fail on their result are no fair sample: they may be all the draws."""
        rows = sum(layout.sheet.length for layout in self.layouts)
        return self.findings.counts[findings.SKEWING] > max(1, rows * HARMLESS_SHARE)

    @property
    def is_empty(self) -> bool:
        new = self.games or self.editions or self.starts or self.resolver.new_names
        return not (new or self.revision)

    def _lists_games(self, source: Source) -> bool:
        layouts = find_layouts(source, self.ladder.kind, self.answers, self.choices.mappings)
        return any(layout.shape not in (None, Shape.PLAYERS) for layout in layouts)

    def _find_layouts(self, sources: Sequence[Source]) -> None:
        kind, known = self.ladder.kind, fields_for(self.ladder.kind)
        for name, _column in self.answers.columns:
            if name not in (*known, IGNORE):
                message = _("This ladder has no field %(field)s. It has: %(known)s.")
                raise Refusal(message % {"field": quoted(name), "known": ", ".join(known)})
        for source in sources:
            with blaming_file(source):
                self.layouts += find_layouts(source, kind, self.answers, self.choices.mappings)
        self.layouts = [with_owner(layout, self.answers.owner) for layout in self.layouts]
        for _name, text in self.answers.columns:
            if text and all(layout.find(text) is None for layout in self.layouts):
                raise Question(_("There is no column %s.") % quoted(text), "columns")
        for layout in self.layouts:
            if layout.shape is None:
                message = _("Which columns of %s hold the players, and which the result?")
                raise Question(message % layout.sheet, "columns")
        if not any(layout.sample_rows for layout in self.layouts):
            raise Refusal(_("%s has headings, but no rows below them.") % self.layouts[0].sheet)

    def _read(self, layout: Layout, on_progress: OnProgress) -> list[ImportedGame]:
        reader = GameReader(layout, self.reading)
        if layout.shape == Shape.TWO_SIDES:
            games = SidesReader(layout, reader).games()
        else:
            seats = SeatsReader(layout, reader)
            games = seats.games() if layout.shape == Shape.SEATS else seats.line_ups()
        rows, stage, due = [], _("Reading the rows"), 0
        for row in games:
            rows.append(row)
            if row.line >= due:
                on_progress(stage, min(row.line, layout.sheet.length), layout.sheet.length)
                due = row.line + ROWS_BETWEEN_REPORTS
        self.date_order = reader.dates.order or self.date_order
        if layout.shape == Shape.TWO_SIDES and layout.side_fields == ("player", "opponent"):
            return without_mirrors(rows, self.findings)
        return rows

    def _checked(self, rows: list[ImportedGame]) -> list[ImportedGame]:
        if refused := self.resolver.refused():
            rows = [row for row in rows if not self._is_refused(row, refused)]
        self.resolver.seat(seats_of(rows))
        check = GameChecker(self.ladder.kind, timezone.localtime(timezone=self.reading.zone)).check
        own_ids, good = set(), []
        for row in rows:
            try:
                check(row)
                if row.external_id in own_ids:
                    raise Refusal(_("An earlier row has the id %s.") % quoted(row.external_id))
            except Refusal as refusal:
                self.findings.add(findings.BAD, row.sheet, row.line, refusal.message)
            else:
                good.append(row)
                if row.external_id:
                    own_ids.add(row.external_id)
        return good

    def _is_refused(self, row: ImportedGame, refused: dict[int, str]) -> bool:
        numbers = (number for seat in row.seats for number in (seat.name_id, seat.handover_name_id))
        if reason := next((refused[number] for number in numbers if number in refused), ""):
            self.findings.add(findings.BAD, row.sheet, row.line, reason)
        return bool(reason)
