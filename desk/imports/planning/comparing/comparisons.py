"""A file beside the sheets that were imported before: what it has changed, moved and dropped."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
from django.db.models import Case, F, IntegerField, When
from django.db.models.functions import Cast, Coalesce

from core.arrays import Flags, Ints, from_micros
from core.bulk import fetch_columns
from desk.imports.answers import ADD, EDITED, Answers
from desk.imports.planning.comparing import older_imports
from desk.imports.planning.comparing.aligning import NONE, RESULT, AlignedRows, Alignment
from desk.imports.planning.comparing.earlier_sheets import EarlierSheet, pooled
from desk.imports.planning.digests import (
    GAME,
    IS_GONE,
    IS_LOOKALIKE,
    IS_MOVED,
    ORDER,
    TIME,
    changes,
)
from desk.imports.planning.hashes import mixed
from desk.imports.planning.ordering import moved_rows
from desk.imports.planning.tables import FileRows
from ladder.models import Ladder

MOST_DELETED_FROM_THE_START = 2


class Comparison(Alignment):
    """Make this within a snapshot."""

    def __init__(
        self, ladder: Ladder, file: FileRows, sheets: list[EarlierSheet], answers: Answers
    ) -> None:
        self.kind, self.rows, self.sheets, self.answers = ladder.kind, file.rows, sheets, answers
        self.stored = _stored_games(ladder)
        super().__init__(
            AlignedRows(file.digests, file.table_numbers()),
            AlignedRows(*pooled(sheets, self.stored["id"])),
        )
        # For each earlier sheet, whether the file is its new version.
        self.is_replaced = np.zeros(len(sheets), bool)
        # The games that rows would correct, had the user not said that they are other games.
        self.other_games = np.zeros(0, np.int32)
        if len(self.old.digests):
            self._align()
            self._reopen_lookalikes()
            self._fill_in_older_imports()
            self._keep_given_times()

    def _align(self) -> None:
        """From the surest pairs to guesses, which stand only if the file is their sheet edited."""
        new, old = self.new, self.old
        self._disregard_dates()
        self.by_occasion()
        may_guess = self.answers.changed != ADD
        if not may_guess:
            self._unpair_other_games()
        is_sure = new.partners != NONE
        if may_guess:
            self.by_likeness(self.rows, new.partners_of(new.paired_above()), old.paired_above())
            self.by_likeness(self.rows, new.partners_of(new.paired_below()), old.paired_below())

        self.is_replaced = self._which_are_replaced()
        self.is_replaced[0] |= self.answers.earlier == EDITED
        these, those = self.pairs
        is_doubtful = ~is_sure[these] | self._in_another_round(these, those)
        self.unpair(these[is_doubtful & ~self.in_replaced_sheet[those]])
        if may_guess and self.has_unpaired:
            # A row at either end is more likely new, than an old one that was moved and put right.
            is_inside = (new.paired_above() != NONE) & (new.paired_below() != NONE)
            groups = (np.where(flags, 0, NONE) for flags in (is_inside, self.in_replaced_sheet))
            self.by_likeness(self.rows, *groups)

    def _reopen_lookalikes(self) -> None:
        """While the file has no new rows, its user can still say that these were other games."""
        these, those = self.pairs
        if len(these) == len(self.rows):
            lookalikes = these[self.old.digests[IS_LOOKALIKE][those]]
            if self.answers.add_lookalikes:
                self.unpair(lookalikes)
            else:
                self.new.digests.put(IS_LOOKALIKE, lookalikes, True)

    def _disregard_dates(self) -> None:
        """Where dates cannot pair a table with its earlier sheet, their rows share one moment."""
        new, old = self.new, self.old
        for place, sheet in enumerate(self.sheets):
            if sheet.same_as_table is not None:
                ours, theirs = new.tables == sheet.same_as_table, old.tables == place
                dates_help = np.isin(new.moments[ours & new.free], old.moments[theirs]).any()
                for side, own in ((new, ours), (old, theirs)):
                    side.moments[own & ~side.free if dates_help else own] = -1 - place

    def _unpair_other_games(self) -> None:
        these, those = self.pairs
        is_other = self._have_other_results(these, those) | self._in_another_round(these, those)
        is_other &= self.new.digests["external_id"][these] == 0
        self.other_games = self.old.digests[GAME][those[is_other]]
        self.unpair(these[is_other])

    def _have_other_results(self, these: Ints, those: Ints) -> Flags:
        new, old = self.new.digests, self.old.digests
        flags: Flags = np.any([new[name][these] != old[name][those] for name in RESULT], axis=0)
        return flags

    def _in_another_round(self, these: Ints, those: Ints) -> Flags:
        """For pairs of rows, whether they name different tournaments or rounds."""
        new, old, differs = self.new.digests, self.old.digests, np.zeros(len(these), bool)
        for name in ("tournament", "round"):
            ours, theirs = new[name][these], old[name][those]
            differs |= (ours != 0) & (theirs != 0) & (ours != theirs)
        flags: Flags = differs & (new["external_id"][these] == 0) & ~self._is_older[those]
        return flags

    def _which_are_replaced(self) -> Flags:
        """The file has to keep most of a sheet. One with only its latest rows is this month's."""
        old, when, (these, those) = self.old, self.new.moments, self.pairs

        def per_sheet(rows: Ints | Flags) -> Ints:
            return np.bincount(old.tables[rows], minlength=len(self.sheets))

        # Rows with these marks may have been absent the last time too.
        is_lost = (old.partners == NONE) & ~old.digests[IS_GONE] & ~old.digests[IS_MOVED]
        is_outside = is_lost & ((old.moments < when.min()) | (old.moments > when.max()))
        kept, lost = per_sheet(those), per_sheet(is_lost)
        # The same people in another round or event are playing again, unless all else is the same.
        is_refiled = per_sheet(those[self._in_another_round(these, those)]) == kept
        is_same = lost + per_sheet(those[self._have_other_results(these, those)]) <= kept // 10
        flags: Flags = (kept >= lost) & (kept > per_sheet(is_outside)) & (is_same | ~is_refiled)
        return flags

    @property
    def _is_older(self) -> Flags:
        """For each old row, whether only a fingerprint was kept of it."""
        return np.array([sheet.is_older for sheet in self.sheets])[self.old.tables]

    def _fill_in_older_imports(self) -> None:
        these, those = self.pairs
        is_older, old, new = self._is_older[those], self.old.digests, self.new.digests
        older_imports.fill_in(self.kind, old, those[is_older], new, these[is_older])

    def _keep_given_times(self) -> None:
        """A row without a date stays when it was, and one put in between two such joins them."""
        new, times = self.new, self.new.digests[TIME]
        if not (is_undated := new.digests["played_at"] == 0).any():
            return
        above = new.paired_above()
        is_inside = (above != NONE) & (new.paired_below() != NONE) & is_undated[above]
        these = np.flatnonzero(is_undated & is_inside)
        earlier = self.old.digests[TIME][new.partners[above[these]]]
        differs = earlier != times[these]
        for this, time in zip(these[differs], earlier[differs], strict=True):
            self.rows[this].played_at, times[this] = from_micros(time), time

    @property
    def replaced_sheets(self) -> list[EarlierSheet]:
        return list(compress(self.sheets, self.is_replaced))

    @property
    def in_replaced_sheet(self) -> Flags:
        """For each old row."""
        return self.is_replaced[self.old.tables]

    def on_site(self, column: str, those: Ints) -> Ints:
        """What the games of these old rows have now. See `_stored_games`."""
        places = np.searchsorted(self.stored["id"], self.old.digests[GAME][those])
        return self.stored[column][places]

    def changed_fields(self) -> dict[str, Ints]:
        """For each field, the rows of the file in which it has changed."""
        these, those = self.pairs
        found = changes(self.kind, self.new.digests, these, self.old.digests, those)
        return {name: these[differs] for name, differs in found}

    def moved(self) -> Ints:
        """The rows that have changed places with others of their time."""
        these, those = self.pairs
        new, old = self.new.digests, self.old.digests
        counts = self.in_replaced_sheet[those] & (
            new["played_at"][these] == old["played_at"][those]
        )
        is_pending = old[IS_MOVED][those] | old[IS_GONE][those]
        pending = these[counts & is_pending]
        these, those = these[counts & ~is_pending], those[counts & ~is_pending]
        groups = mixed(new[TIME][these], self.old.tables[those]).view(np.int64)
        return np.union1d(pending, these[moved_rows(groups, new[ORDER][these], old[ORDER][those])])

    def missing(self) -> Ints:
        """The old rows that the new version of their sheet lacks."""
        is_missing = self.in_replaced_sheet & (self.old.partners == NONE)
        if self.answers.add_lookalikes:
            is_missing &= ~self.old.digests[IS_LOOKALIKE]
        return np.flatnonzero(is_missing)

    def are_history(self, those: Ints) -> Flags:
        """A sheet of the last few weeks drops its oldest rows, whose games were still played."""
        is_before = self.old.moments[those] < self.new.moments.min()
        is_before &= ~self.old.digests[IS_GONE][those]
        are_many = np.count_nonzero(is_before) > MOST_DELETED_FROM_THE_START
        flags: Flags = is_before & (are_many and self.answers.earlier != EDITED)
        return flags

    def surroundings(self, those: Ints) -> Iterator[tuple[str, int, float]]:
        """For each of these old rows: the table and the lines between which it would be."""
        old = self.old
        above, below = (
            old.partners_of(nearest[those]) for nearest in (old.paired_above(), old.paired_below())
        )
        for neighbours in zip(above, below, strict=True):
            one, other = (None if this == NONE else self.rows[this] for this in neighbours)
            table = (one or other or self.rows[0]).sheet
            yield str(table), one.line if one else 0, other.line if other else np.inf


def _stored_games(ladder: Ladder) -> dict[str, Ints]:
    """In order of id."""
    columns = fetch_columns(
        ladder.games.all(),
        {
            "id": (F("id"), np.int32),
            "tournament": (Coalesce("tournament", 0, output_field=IntegerField()), np.int32),
            "round": (Coalesce("round", NONE, output_field=IntegerField()), np.int16),
            "has_k": (Case(When(k=None, then=0), default=1), np.int8),
            "is_void": (Cast("is_void", IntegerField()), np.int8),
        },
    )
    order = np.argsort(columns["id"])
    return {name: column[order] for name, column in columns.items()}
