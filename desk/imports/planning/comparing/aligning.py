"""Which row of an earlier sheet each row of a file was.

In this package, `these` and `ours` are about the file's rows, and `those` and `theirs` about the
earlier sheets'.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from core.arrays import Flags, Ints
from core.bulk import id_list
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.digests import GAME, IS_GONE, Digests
from desk.imports.planning.hashes import Hashes, find, match_keys, mixed, numbered, repeats
from ladder.models import Seat

NONE = -1
PLAYERS = ("players",)
RESULT = (*PLAYERS, "result")
WHOLE = (*RESULT, "tournament", "round", "note", "sets", "k", "unrated", "first")


class AlignedRows:
    """The file's rows, or the earlier sheets'."""

    def __init__(self, digests: Digests, tables: Ints) -> None:
        self.digests, self.tables = digests, tables
        self.moments = digests.when  # Rows are looked for within the same one. 0 is none.
        self.partners = np.full(len(digests), NONE, np.int32)  # Positions among the others.

    def key(self, names: Sequence[str]) -> Hashes:
        return mixed(self.moments, *(self.digests[name] for name in names))

    @property
    def free(self) -> Flags:
        flags: Flags = (self.partners == NONE) & (self.moments != 0)
        return flags

    def partners_of(self, rows: Ints) -> Ints:
        return np.where(rows == NONE, NONE, self.partners[rows])

    def paired_above(self) -> Ints:
        """For each row, itself if it is paired, or else the nearest paired one above it."""
        places = np.arange(len(self.partners), dtype=np.int32)
        nearest = np.maximum.accumulate(np.where(self.partners != NONE, places, NONE))
        return self._within_tables(nearest)

    def paired_below(self) -> Ints:
        places = np.arange(end := len(self.partners), dtype=np.int32)
        nearest = np.minimum.accumulate(np.where(self.partners != NONE, places, end)[::-1])[::-1]
        return self._within_tables(np.where(nearest == end, NONE, nearest))

    def _within_tables(self, nearest: Ints) -> Ints:
        return np.where(self.tables[nearest] == self.tables, nearest, NONE)


class Alignment:
    def __init__(self, new: AlignedRows, old: AlignedRows) -> None:
        self.new, self.old = new, old

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        these = np.flatnonzero(self.new.partners != NONE)
        return these, self.new.partners[these]

    @property
    def has_unpaired(self) -> bool:
        return bool((self.new.partners == NONE).any() and (self.old.partners == NONE).any())

    def pair(self, these: Ints, those: Ints) -> None:
        ours, theirs = (
            self.new.digests["external_id"][these],
            self.old.digests["external_id"][those],
        )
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
        ids = self.new.digests["external_id"], self.old.digests["external_id"]
        self.pair(*match_keys(ids[0], np.flatnonzero(ids[0]), ids[1], np.flatnonzero(ids[1])))
        self._pair_common_start()
        for names, closer in ((WHOLE, None), (RESULT, WHOLE), (PLAYERS, RESULT)):
            if self.has_unpaired:
                self._in_place(names, closer)
        for names in (WHOLE, RESULT, PLAYERS):
            if self.has_unpaired:
                these, those = np.flatnonzero(self.new.free), np.flatnonzero(self.old.free)
                self.pair(*match_keys(self.new.key(names), these, self.old.key(names), those))

    def _pair_common_start(self) -> None:
        """A sheet that has only grown needs no search."""
        new, old = self.new, self.old
        both = slice(min(len(new.digests), len(old.digests)))
        is_same = (new.key(WHOLE)[both] == old.key(WHOLE)[both]) & new.free[both] & old.free[both]
        start = np.flatnonzero(np.logical_and.accumulate(is_same))
        self.pair(start, start)

    def _in_place(self, names: Sequence[str], closer: Sequence[str] | None) -> None:
        """Pairs rows that agree in these fields, and have not moved within their moment."""
        new, old = self.new, self.old
        ours, theirs, is_open = new.key(names), old.key(names), new.free
        if closer:  # A row that has a closer match somewhere waits for that.
            is_open &= ~np.isin(new.key(closer), old.key(closer)[old.free])
        moments = new.moments[is_open][find(ours[is_open], theirs[old.free])[0]]
        these, those = (np.flatnonzero(np.isin(side.moments, moments)) for side in (new, old))
        # Rows that are paired already fit only each other.
        ours = np.where(is_open, ours, mixed(new.partners))[these]
        theirs = np.where(old.free, theirs, mixed(np.arange(len(theirs))))[those]
        one, other = _unmoved(ours, new.moments[these], theirs, old.moments[those])
        is_new = is_open[these[one]]
        self.pair(these[one][is_new], those[other][is_new])

    def by_likeness(self, rows: Sequence[ImportedGame], ours: Ints, theirs: Ints) -> None:
        """Pairs rows of the same group that differ in their time, or in one player.

        `ours` and `theirs` are each row's group, or `NONE` if it takes no part.
        """
        new, old = self.new, self.old
        these = np.flatnonzero((new.partners == NONE) & (ours != NONE))
        those = np.flatnonzero((old.partners == NONE) & (theirs != NONE) & ~old.digests[IS_GONE])
        our_keys = mixed(ours[these], new.digests.take(these).key(*RESULT))
        their_keys = mixed(theirs[those], old.digests.take(those).key(*RESULT))
        one, other = find(numbered(our_keys), numbered(their_keys))
        self.pair(these[one], those[other])

        these, those = these[new.partners[these] == NONE], those[old.partners[those] == NONE]
        our_keys = mixed(ours[these], new.moments[these])
        their_keys = mixed(theirs[those], old.moments[those])
        is_ours, is_theirs = np.isin(our_keys, their_keys), np.isin(their_keys, our_keys)
        games = old.digests[GAME][those[is_theirs]].tolist()
        seated = _players_of(games)
        waiting: dict[tuple[int, frozenset[int]], deque[int]] = defaultdict(deque)
        for that, key, game in zip(those[is_theirs], their_keys[is_theirs], games, strict=True):
            for players in _all_or_all_but_one(seated[game]):
                waiting[key, players].append(that)
        found: dict[int, int] = {}
        for this, key in zip(these[is_ours], our_keys[is_ours], strict=True):
            for players in _all_or_all_but_one(frozenset(s.player_id for s in rows[this].seats)):
                queue = waiting.get((key, players), deque())
                while queue and queue[0] in found:
                    queue.popleft()
                if queue:
                    found[queue.popleft()] = this
                    break
        self.pair(np.fromiter(found.values(), np.int64), np.fromiter(found, np.int64))


def _all_or_all_but_one(players: frozenset[int]) -> list[frozenset[int]]:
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
