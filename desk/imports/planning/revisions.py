"""What a file does to the games that earlier imports brought.

It is a merge of three: the sheet as last imported, the sheet now, and the site. Only what the
sheet has changed is offered, so what was edited on the site stays. An offer that is not taken is
made again the next time.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from django.utils.translation import gettext as _

from core.arrays import Flags, Ints, from_micros
from desk.imports import findings
from desk.imports.answers import CORRECT, EDITED, SEPARATE
from desk.imports.parsing.games import Reading
from desk.imports.planning.comparing.aligning import NONE
from desk.imports.planning.comparing.comparisons import Comparison
from desk.imports.planning.comparing.copies import copies_of, copies_with_absent_rows
from desk.imports.planning.corrections import Correction
from desk.imports.planning.digests import GAME, IS_GONE, IS_MOVED, ORDER, TIME, Digests
from desk.imports.planning.hashes import find
from desk.imports.planning.lookalikes import Matches, Status
from desk.imports.planning.ordering import SheetOrder, arranged, sheet_orders
from desk.imports.planning.tables import FileRows
from desk.imports.planning.tournaments.editions import Edition
from ladder.events.base import Difference, plain
from ladder.models import Game
from tournaments.models import Bye

MOST_CORRECTIONS = 1000


@dataclass
class Revision:
    """What is to be done to stored games. It holds only the offers that were taken.

    In `orders` and `copies`, −1 stands for the first of the plan's new games, and so on.
    """

    corrections: list[Correction] = field(default_factory=list)
    voids: list[Game] = field(default_factory=list)
    old_byes: list[Bye] = field(default_factory=list)  # To be deleted.
    moved: int = 0
    orders: dict[int, SheetOrder] = field(default_factory=dict)  # By time.
    copies: list[Digests] = field(default_factory=list)  # Of the file's tables.
    replaced: list[int] = field(default_factory=list)  # The ids of the copies that they follow.
    taken_as: str = ""  # `EDITED` or `SEPARATE`, where the user may know better.

    def __bool__(self) -> bool:
        return bool(self.corrections or self.voids or self.old_byes or self.moved)


def first_revision(file: FileRows) -> Revision:
    """For a file that is like no earlier sheet."""
    digests = file.digests
    orders = sheet_orders(digests[TIME], digests[ORDER], digests[GAME], digests[GAME] < 0)
    return Revision(orders=orders, copies=copies_of(file))


class Reviser:
    """Offers what a comparison has found, within a snapshot."""

    def __init__(
        self, file: FileRows, comparison: Comparison, matches: Matches, reading: Reading
    ) -> None:
        self.file, self.comparison, self.matches = file, comparison, matches
        self.ladder, self.answers, self.findings = matches.ladder, reading.answers, reading.findings
        self.revision = Revision()

    def revise(self, editions: Sequence[Edition]) -> Revision:
        digests, comparison, revision = self.file.digests, self.comparison, self.revision
        moved, changed = self._offer_moves(), comparison.changed_fields()
        offered = self._offer_corrections(changed, editions)
        is_taken, is_unplaced = self.answers.changed == CORRECT, digests[GAME] < 0
        if is_taken:
            revision.moved = len(moved)
            is_unplaced[moved] = is_unplaced[changed["played_at"]] = True
        revision.orders = sheet_orders(digests[TIME], digests[ORDER], digests[GAME], is_unplaced)

        # The copy keeps the old values of the rows whose games stay as they are.
        partners, left_out = comparison.new.partners, self.matches.having(Status.LEFT_OUT)
        left = left_out if is_taken else np.union1d(offered, left_out)
        left = left[partners[left] != NONE]
        digests.copy_rows(left, comparison.old.digests, partners[left], but=(ORDER, IS_GONE))
        digests.put(IS_MOVED, moved, not is_taken)
        self._keep_copies(*self._offer_voids())
        return revision

    def _offer_moves(self) -> Ints:
        """Returns those moved rows whose games the site does not have in that order already."""
        digests, is_moved = self.file.digests, np.zeros(len(self.file.rows), bool)
        is_moved[self.comparison.moved()] = True
        is_moved &= self.matches.status == Status.KNOWN
        orders = sheet_orders(digests[TIME], digests[ORDER], digests[GAME], is_moved)
        upset = []
        for time, order in orders.items():
            games = self.ladder.games.filter(played_at=from_micros(time), is_void=False)
            ids = list(games.oldest_first().values_list("pk", flat=True))
            if arranged(ids, order) != ids:
                upset.append(time)
        moved = np.flatnonzero(is_moved & np.isin(digests[TIME], upset))
        for at in moved.tolist():
            self._note(findings.MOVED, at)
        return moved

    def _offer_corrections(self, changed: dict[str, Ints], editions: Sequence[Edition]) -> Ints:
        """Returns the changed rows that differ from their games."""
        rows = np.unique(np.concatenate(list(changed.values())))
        is_void = self.comparison.on_site("is_void", self.comparison.new.partners[rows]) != 0
        rows = rows[(self.matches.status[rows] == Status.KNOWN) & ~is_void]
        for edition in editions if len(rows) else ():
            if edition.stored:
                for row in edition.rows:
                    row.tournament_id = row.tournament_id or edition.stored.pk
        with_new_k = {e.stored.pk: e for e in editions if e.stored and e.new_k is not None}
        found, unread = {}, rows[:0]
        for at, correction in self._corrections(rows, changed):
            differences = list(correction.differences())
            if edition_k := with_new_k.get(correction.game.tournament_id or 0):
                label = _("K of %s") % correction.game.tournament
                differences.append(Difference(label, plain(edition_k.k), plain(edition_k.new_k)))
            if differences:
                found[at] = correction
                self._note(findings.CHANGED, at, differences)
            if len(found) > MOST_CORRECTIONS:
                unread = rows[rows > at]  # Too many to be taken, so the rest are only counted.
                self.findings.counts[findings.CHANGED] += len(unread)
                break
        offered = np.append(np.fromiter(found, np.int64), unread)
        self.matches.status[offered] = Status.CHANGED
        if self.answers.changed == CORRECT:
            self.revision.corrections = list(found.values())
        else:
            for edition in with_new_k.values():
                edition.new_k = None
        return offered

    def _corrections(
        self, rows: Ints, changed: dict[str, Ints]
    ) -> Iterator[tuple[int, Correction]]:
        for start in range(0, len(rows), MOST_CORRECTIONS):
            some, fields = rows[start : start + MOST_CORRECTIONS], defaultdict(set)
            for name, differing in changed.items():
                for at in some[find(some, differing)[0]].tolist():
                    fields[at].add(name)
            games = Game.objects.listed(self.matches.games[some].tolist(), [self.ladder])
            for at, game in zip(some.tolist(), games, strict=True):
                yield at, Correction(self.ladder.kind, game, self.file.rows[at], fields[at])

    def _note(self, category: str, at: int, differences: Sequence[Difference] = ()) -> None:
        row, game = self.file.rows[at], int(self.matches.games[at])
        text = self.ladder.kind.headline(row) if self.findings.has_room(category) else ""
        self.findings.add(category, row.sheet, row.line, text, game, differences)

    def _offer_voids(self) -> tuple[Ints, Flags]:
        """Returns the old rows that the file lacks and whose games stay, and which have gone."""
        comparison, old_games = self.comparison, self.comparison.old.digests[GAME]
        absent = comparison.missing()
        absent = absent[~np.isin(old_games[absent], self.matches.games)]
        is_history = comparison.are_history(absent)
        is_gone = ~is_history & ~self._may_be_bad_rows(absent)
        is_offered = is_gone & (comparison.on_site("is_void", absent) == 0)
        ids = old_games[absent[is_offered]].tolist()
        games = Game.objects.listed(ids[: MOST_CORRECTIONS + 1], [self.ladder])
        for game in games:
            text = f"{game.headline} · {plain(game.played_at).removesuffix(', 00:00')}"
            self.findings.add(findings.MISSING, self.file.rows[0].sheet, 0, text, game.pk)
        self.findings.counts[findings.MISSING] = len(ids)

        replaced = comparison.replaced_sheets
        if ids or any(sheet.same_as_table is not None for sheet in replaced):
            self.revision.taken_as = EDITED
        elif is_history.any() or not replaced:
            self.revision.taken_as = SEPARATE
        if not self.answers.void_missing:
            return absent, is_gone
        self.revision.voids = games
        return absent[~is_offered], is_gone[~is_offered]

    def _may_be_bad_rows(self, absent: Ints) -> Flags:
        """A row that cannot be read now has not left the sheet."""
        bad = self.findings.kept.get(findings.BAD, [])
        if not bad or len(bad) < self.findings.counts[findings.BAD]:
            return np.full(len(absent), bool(bad))
        lines = defaultdict(list)
        for finding in bad:
            lines[finding.sheet].append(finding.line)
        has_bad_row = (
            any(above < line < below for line in lines[table])
            for table, above, below in self.comparison.surroundings(absent)
        )
        return np.fromiter(has_bad_row, bool)

    def _keep_copies(self, absent: Ints, is_gone: Flags) -> None:
        """Unless they would be the same as those that they replace."""
        if len(absent):
            copies = copies_with_absent_rows(self.file, self.comparison, absent, is_gone)
        else:
            copies = copies_of(self.file)
        replaced = self.comparison.replaced_sheets
        stored = [sheet.digests for sheet in replaced if not sheet.is_older]
        if len(replaced) != len(copies) or not all(any(map(c.equals, stored)) for c in copies):
            self.revision.copies = copies
            self.revision.replaced = [pk for sheet in replaced for pk in sheet.copies]
