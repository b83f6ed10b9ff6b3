"""A file beside the sheets that were imported before: what it has changed, moved and dropped."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Flags, Ints
from desk.imports.answers import ADD, EDITED, SEPARATE, Answers
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning import older_imports
from desk.imports.planning.aligning import NONE, RESULT, Alignment, Side
from desk.imports.planning.earlier import EarlierSheet, pooled
from desk.imports.planning.facets import IS_GONE, IS_MOVED, TIME, TURN, Facets, changes
from desk.imports.planning.hashes import mixed
from desk.imports.planning.ordering import moved_rows
from ladder.kinds.base import Kind


class Versions(Alignment):
    """`games` are the ids of those on the ladder. The file's tables lie between `bounds`."""

    def __init__(
        self,
        kind: Kind,
        rows: Sequence[ImportedGame],
        facets: Facets,
        bounds: Ints,
        sheets: list[EarlierSheet],
        games: Ints,
        answers: Answers,
    ) -> None:
        tables = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
        super().__init__(Side(facets, tables), Side(*pooled(sheets, games)))
        self.kind, self.rows, self.bounds, self.sheets = kind, rows, bounds, sheets
        self.is_predecessor = np.zeros(len(sheets), bool)  # Whether the file is its new version.
        if len(self.old.rows):
            self._align(answers)

    def _align(self, answers: Answers) -> None:
        new, old = self.new, self.old
        for place, sheet in enumerate(self.sheets):
            if sheet.twin is not None:
                ours, theirs = new.tables == sheet.twin, old.tables == place
                has_dates = np.isin(new.moments[ours & new.free], old.moments[theirs]).any()
                for side, own in ((new, ours), (old, theirs)):
                    side.moments[own & ~side.free if has_dates else own] = -1 - place
        self.by_occasion()
        is_older = np.array([sheet.is_older for sheet in self.sheets])[old.tables]
        if answers.changed == ADD:
            these, those = self.pairs
            differs = new.rows.key(*RESULT)[these] != old.rows.key(*RESULT)[those]
            self.unpair(these[differs & (new.rows["external_id"][these] == 0)])
        may_guess = answers.changed != ADD and answers.earlier != SEPARATE
        is_sure = new.partners != NONE
        for step in (1, -1) if may_guess else ():
            anchors = new.anchors(step)
            ours = np.where(anchors == NONE, NONE, new.partners[anchors])
            self.by_likeness(self.rows, ours, old.anchors(step))

        if answers.earlier != SEPARATE:
            self.is_predecessor = self._predecessors()
            self.is_predecessor[0] |= answers.earlier == EDITED
        these, those = self.pairs
        is_other = ~is_sure[these]
        for name in ("tournament", "round"):
            ours, theirs = new.rows[name][these], old.rows[name][those]
            is_known = (ours != 0) & (theirs != 0) & (new.rows["external_id"][these] == 0)
            is_other |= is_known & (ours != theirs) & ~is_older[those]
        self.unpair(these[is_other & ~self.is_inherited[those]])
        if may_guess:  # A row at either end is more likely new, than an old one put right.
            is_inside = (new.anchors(1) != NONE) & (new.anchors(-1) != NONE)
            marks = (np.where(flags, 0, NONE) for flags in (is_inside, self.is_inherited))
            self.by_likeness(self.rows, *marks)
        these, those = self.pairs
        is_older = is_older[those]
        older_imports.fill_in(self.kind, old.rows, those[is_older], new.rows, these[is_older])

    def _predecessors(self) -> Flags:
        """A file that has only the latest rows of a sheet is this month's, and has lost nothing."""
        old, when = self.old, self.new.moments
        is_kept = old.partners != NONE
        is_lost = ~is_kept & ~old.rows[IS_GONE]
        is_outside = is_lost & ((old.moments < when.min()) | (old.moments > when.max()))
        kept, lost, outside = (
            np.bincount(old.tables[flags], minlength=len(self.sheets))
            for flags in (is_kept, is_lost, is_outside)
        )
        flags: Flags = (kept >= lost) & (kept > outside)
        return flags

    @property
    def is_inherited(self) -> Flags:
        """For each old row, whether the file is a new version of its sheet."""
        return self.is_predecessor[self.old.tables]

    def changed_facets(self) -> dict[str, Ints]:
        """The rows of the file in which each facet has changed."""
        these, those = self.pairs
        found = changes(self.kind, self.new.rows, these, self.old.rows, those)
        return {name: these[differs] for name, differs in found}

    def moved(self) -> Ints:
        """The rows that have changed places with others of their time."""
        these, those = self.pairs
        new, old = self.new.rows, self.old.rows
        counts = self.is_inherited[those] & (new["played_at"][these] == old["played_at"][those])
        these, those = these[counts], those[counts]
        is_pending = old[IS_MOVED][those] | old[IS_GONE][those]
        pending, these, those = these[is_pending], these[~is_pending], those[~is_pending]
        groups = mixed(new[TIME][these], self.old.tables[those]).view(np.int64)
        return np.union1d(pending, these[moved_rows(groups, new[TURN][these], old[TURN][those])])

    def missing(self) -> Ints:
        """The old rows that have left their sheet."""
        return np.flatnonzero(self.is_inherited & (self.old.partners == NONE))

    def surroundings(self, those: Ints) -> Iterator[tuple[str, int, float]]:
        """For each of these old rows: the table and the lines between which it would be."""
        before, after = (self.old.anchors(step)[those].tolist() for step in (1, -1))
        for neighbours in zip(before, after, strict=True):
            one, other = (
                None if that == NONE else self.rows[self.old.partners[that]] for that in neighbours
            )
            table = (one or other or self.rows[0]).sheet
            yield str(table), one.line if one else 0, other.line if other else np.inf

    def heirs(self) -> Ints:
        """For each earlier sheet, a table of the file that has rows of it."""
        heirs, (these, those) = np.zeros(len(self.sheets), np.int32), self.pairs
        heirs[self.old.tables[those]] = self.new.tables[these]
        return heirs
