"""Which row of an earlier sheet each row of a file was."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from core.arrays import Flags, Ints
from core.bulk import id_list
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.facets import GAME, IS_GONE, Facets
from desk.imports.planning.hashes import Hashes, find, match_keys, mixed, repeats
from ladder.models import Seat

NONE = -1
PLAYERS = ("players",)
RESULT = (*PLAYERS, "result")
WHOLE = (*RESULT, "tournament", "round", "note", "sets", "k", "unrated", "first")


class Side:
    """The file's rows, or the earlier sheets'."""

    def __init__(self, rows: Facets, tables: Ints) -> None:
        self.rows, self.tables = rows, tables
        self.moments = rows.when  # Rows are looked for within the same one. 0 is none.
        self.partners = np.full(len(rows), NONE, np.int32)

    def key(self, names: Sequence[str]) -> Hashes:
        return mixed(self.moments, *(self.rows[name] for name in names))

    @property
    def free(self) -> Flags:
        flags: Flags = (self.partners == NONE) & (self.moments != 0)
        return flags

    def anchors(self, step: int) -> Ints:
        """Each row's nearest paired row in its table, before it if `step` is 1, or after if −1."""
        places = np.arange(len(self.rows))
        paired = np.where(self.partners != NONE, places, NONE if step > 0 else len(places))
        found = (np.maximum if step > 0 else np.minimum).accumulate(paired[::step])[::step]
        found[found == len(places)] = NONE
        return np.where(self.tables[found] == self.tables, found, NONE)


class Alignment:
    def __init__(self, new: Side, old: Side) -> None:
        self.new, self.old = new, old

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        these = np.flatnonzero(self.new.partners != NONE)
        return these, self.new.partners[these]

    def pair(self, these: Ints, those: Ints) -> None:
        ours, theirs = self.new.rows["external_id"][these], self.old.rows["external_id"][those]
        fits = (ours == theirs) | (ours == 0) | (theirs == 0)
        self.new.partners[these[fits]], self.old.partners[those[fits]] = those[fits], these[fits]

    def unpair(self, these: Ints) -> None:
        self.old.partners[self.new.partners[these]] = NONE
        self.new.partners[these] = NONE

    def by_occasion(self) -> None:
        """Pairs rows with the same own id, and then those with the same time and players.

        A row that is where it was comes before one that has moved, so that of three equal rows
        the one that was edited is the one that is corrected.
        """
        ids = self.new.rows["external_id"], self.old.rows["external_id"]
        self.pair(*match_keys(ids[0], np.flatnonzero(ids[0]), ids[1], np.flatnonzero(ids[1])))
        for names, closer in ((WHOLE, None), (RESULT, WHOLE), (PLAYERS, RESULT)):
            if self._has_work:
                self._in_place(names, closer)
        for names in (WHOLE, RESULT, PLAYERS):
            if self._has_work:
                these, those = np.flatnonzero(self.new.free), np.flatnonzero(self.old.free)
                self.pair(*match_keys(self.new.key(names), these, self.old.key(names), those))

    @property
    def _has_work(self) -> bool:
        return bool(self.new.free.any() and self.old.free.any())

    def _in_place(self, names: Sequence[str], closer: Sequence[str] | None) -> None:
        new, old = self.new, self.old
        ours, theirs, may = new.key(names), old.key(names), new.free
        if closer:  # A row that has a closer match somewhere waits for that.
            may &= ~np.isin(new.key(closer), old.key(closer)[old.free])
        moments = new.moments[may][find(ours[may], theirs[old.free])[0]]
        these, those = (np.flatnonzero(np.isin(side.moments, moments)) for side in (new, old))
        # Rows that are paired already fit only each other.
        ours = np.where(may, ours, mixed(new.partners))[these]
        theirs = np.where(old.free, theirs, mixed(np.arange(len(theirs))))[those]
        one, other = _unmoved(ours, new.moments[these], theirs, old.moments[those])
        is_new = may[these[one]]
        self.pair(these[one][is_new], those[other][is_new])

    def by_likeness(self, rows: Sequence[ImportedGame], ours: Ints, theirs: Ints) -> None:
        """Pairs rows that differ in their time or in one player, and have the same mark.

        Rows marked `NONE` take no part.
        """
        new, old = self.new, self.old
        theirs = np.where(old.rows[IS_GONE], NONE, theirs)

        def open_rows() -> Iterator[Ints]:
            for side, marks in ((new, ours), (old, theirs)):
                yield np.flatnonzero((side.partners == NONE) & (marks != NONE))

        these, those = open_rows()
        if not (len(these) and len(those)):
            return
        keys = mixed(ours, new.rows.key(*RESULT)), mixed(theirs, old.rows.key(*RESULT))
        self.pair(*match_keys(keys[0], these, keys[1], those))
        these, those = open_rows()
        keys = mixed(ours, new.moments), mixed(theirs, old.moments)
        those = those[np.isin(keys[1][those], keys[0][these])]
        seated = _players_of(old.rows[GAME][those].tolist())
        waiting: dict[tuple[int, frozenset[int]], deque[int]] = defaultdict(deque)
        for that in those.tolist():
            for players in _nearly(seated[int(old.rows[GAME][that])]):
                waiting[keys[1][that], players].append(that)
        found: dict[int, int] = {}
        for this in these[np.isin(keys[0][these], keys[1][those])].tolist():
            for players in _nearly(frozenset(seat.player_id for seat in rows[this].seats)):
                queue = waiting.get((keys[0][this], players), deque())
                while queue and queue[0] in found:
                    queue.popleft()
                if queue:
                    found[queue.popleft()] = this
                    break
        self.pair(np.array(list(found.values()), np.int64), np.array(list(found), np.int64))


def _nearly(players: frozenset[int]) -> list[frozenset[int]]:
    return [players, *(players - {one} for one in players)]


def _players_of(games: list[int]) -> dict[int, frozenset[int]]:
    seated: dict[int, frozenset[int]] = defaultdict(frozenset)
    for pk, player in Seat.objects.filter(game__in=id_list(games)).values_list("game", "player"):
        seated[pk] |= {player}
    return seated


def _unmoved(ours: Hashes, moments: Ints, theirs: Hashes, earlier: Ints) -> tuple[Ints, Ints]:
    """The equal rows that the fewest edits leave alone, within each moment."""
    those, these = find(mixed(theirs, repeats(earlier)), mixed(ours, repeats(moments)))
    edited = np.unique(np.delete(earlier, those))
    is_untouched = ~np.isin(earlier[those], edited)
    found = [(these[is_untouched], those[is_untouched])]
    for one, other in zip(_runs(moments, edited), _runs(earlier, edited), strict=True):
        new, old = ours[one].tolist(), theirs[other].tolist()
        # Sheets grow at their end, which settles a tie.
        edits = Levenshtein.editops(old, new, score_hint=64)
        shorter = Levenshtein.editops(old, new[: len(old)], score_hint=64)
        if len(shorter) + len(new[len(old) :]) <= len(edits):
            edits = shorter
        found += (
            (one[block.b : block.b + block.size], other[block.a : block.a + block.size])
            for block in edits.as_matching_blocks()
        )
    return np.concatenate([one for one, _ in found]), np.concatenate([other for _, other in found])


def _runs(moments: Ints, wanted: Ints) -> Iterator[Ints]:
    """The positions of each wanted moment."""
    order = np.argsort(moments, kind="stable")
    starts, ends = (np.searchsorted(moments[order], wanted, side) for side in ("left", "right"))
    return (order[start:end] for start, end in zip(starts, ends, strict=True))
