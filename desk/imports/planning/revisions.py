"""What a file does to the games that earlier imports brought.

It is a merge of three: the sheet as last imported, the sheet now, and the site. Only what the
sheet has changed is offered, so what was edited on the site stays.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from django.db.models import Case, F, IntegerField, When
from django.db.models.functions import Cast, Coalesce
from django.utils.translation import gettext as _

from core.arrays import Flags, Ints, from_micros
from core.bulk import fetch_columns
from desk.imports import findings
from desk.imports.answers import CORRECT, EDITED, SEPARATE
from desk.imports.parsing.games import ImportedGame, Reading
from desk.imports.planning.aligning import NONE
from desk.imports.planning.corrections import Correction
from desk.imports.planning.earlier import earlier_sheets
from desk.imports.planning.editions import Edition, Settled
from desk.imports.planning.facets import (
    GAME,
    IS_GONE,
    IS_MOVED,
    TIME,
    TURN,
    Facets,
    digests,
    stated_k,
)
from desk.imports.planning.hashes import find
from desk.imports.planning.matching import Matches, Status
from desk.imports.planning.older_imports import OlderImports
from desk.imports.planning.ordering import Wanted, arranged, turns_of, wanted_orders
from desk.imports.planning.versions import Versions
from ladder.events.base import Difference, plain
from ladder.models import Game, Ladder

MOST_CORRECTIONS = 1000


class Revision:
    """What is to be done to stored games. It holds only the offers that were taken."""

    def __init__(self) -> None:
        self.corrections: list[Correction] = []
        self.voids: list[Game] = []
        self.moved = 0
        # By time. A new game stands there as −1 for the first of the plan's games, and so on.
        self.orders: dict[int, Wanted] = {}
        self.copies: list[Facets] = []  # Of the file's tables, with new games numbered likewise.
        self.replaced: list[int] = []  # The earlier copies that they follow.
        self.taken_as = ""  # `EDITED` or `SEPARATE`, where the user may know better.

    def __bool__(self) -> bool:
        return bool(self.corrections or self.voids or self.moved)


class Reviser:
    """Works out a `Revision`, within a snapshot. The file's tables lie between `bounds`."""

    def __init__(
        self,
        ladder: Ladder,
        reading: Reading,
        rows: list[ImportedGame],
        facets: Facets,
        bounds: Ints,
    ) -> None:
        self.ladder, self.reading, self.rows, self.facets = ladder, reading, rows, facets
        self.bounds, self.answers, self.findings = bounds, reading.answers, reading.findings
        self.matches, self.revision = Matches(ladder, len(rows)), Revision()
        self.versions: Versions | None = None

    def match(self, older: Callable[[], OlderImports]) -> None:
        """Finds the rows that came in before."""
        facets, bounds, answers = self.facets, self.bounds, self.answers
        if sheets := earlier_sheets(self.ladder, facets, bounds, answers.earlier, older):
            self.stored = _stored_games(self.ladder)
            kind, ids = self.ladder.kind, self.stored["id"]
            self.versions = Versions(kind, self.rows, facets, bounds, sheets, ids, answers)
            these, those = self.versions.pairs
            self.matches.status[these] = Status.KNOWN
            self.matches.games[these] = self.versions.old.rows[GAME][those]
            self._keep_given_times(self.versions)
        facets.columns[TURN] = turns_of(self.rows, facets)

    def _keep_given_times(self, versions: Versions) -> None:
        """A row without a date stays when it was, and one put in between two such joins them."""
        new, times = versions.new, self.facets[TIME]
        is_undated, before = self.facets["played_at"] == 0, new.anchors(1)
        is_inside = (before != NONE) & (new.anchors(-1) != NONE) & is_undated[before]
        these = np.flatnonzero(is_undated & is_inside)
        earlier = versions.old.rows[TIME][new.partners[before[these]]]
        for this, time in zip(*(c[earlier != times[these]] for c in (these, earlier)), strict=True):
            self.rows[this].played_at, times[this] = from_micros(time), time

    def _of_games(self, column: str, rows: Ints) -> Ints:
        return self.stored[column][find(self.matches.games[rows], self.stored["id"])[1]]

    def settle_tournaments(self) -> Settled:
        """Gives each row that stays in its tournament the one that its game has on the site."""
        if not self.versions:
            return Settled({}, set(), {})
        changed, stays = self.versions.changed_facets(), self.matches.status == Status.KNOWN
        stays[changed["tournament"]] = stays[changed["played_at"]] = False
        rows = np.flatnonzero(stays & (self.facets["tournament"] != 0))
        homes = self._of_games("tournament", rows)
        ids = {pk: pk or None for pk in np.unique(homes).tolist()}  # Rows share these objects.
        for row, home in zip(rows, homes, strict=True):
            self.rows[row].tournament_id = ids[home]

        follows = (self._of_games("has_k", rows) == 0) & (self._of_games("is_void", rows) == 0)
        is_changed = np.isin(rows, changed["k"])
        same, firsts = np.unique(homes[follows & ~is_changed], return_index=True)
        ks = (stated_k(self.rows[row]) for row in rows[follows & ~is_changed][firsts])
        counted = self.stored["tournament"][self.stored["is_void"] == 0]
        sizes = np.bincount(counted, minlength=max(ids, default=0) + 1)
        found, counts = np.unique(homes[follows & is_changed], return_counts=True)
        restated = found[counts == sizes[found]]
        in_the_sheet = dict(zip(same.tolist(), ks, strict=True))
        return Settled(in_the_sheet, {*restated.tolist()}, self._shifts(rows, changed["round"]))

    def _shifts(self, rows: Ints, renumbered: Ints) -> dict[int, int]:
        """Of the rounds that a join or a split has numbered anew, by `id` of the row."""
        rows = np.setdiff1d(rows[self.facets["round"][rows] != 0], renumbered, assume_unique=True)
        on_site = self._of_games("round", rows)
        shifts = on_site - np.fromiter((self.rows[at].round for at in rows), np.int64, len(rows))
        shifted = np.flatnonzero((shifts != 0) & (on_site != NONE))
        return {id(self.rows[rows[at]]): int(shifts[at]) for at in shifted}

    def revise(self, editions: Sequence[Edition], new: Ints) -> Revision:
        """`new` are the rows that become games, in the order of rating."""
        facets, matches, revision = self.facets, self.matches, self.revision
        facets.columns[GAME] = matches.games.astype(np.int32)
        facets[GAME][new] = -1 - np.arange(len(new))
        if any(edition.has_stages for edition in editions):
            rounds = digests(row.round for row in self.rows)
            facets.put("round", slice(None), rounds.astype(np.uint32))
        for edition in editions:
            for row in edition.rows if edition.shift else ():
                row.round = row.round and max(row.round + edition.shift, 0)
        is_loose, times = facets[GAME] < 0, facets[TIME].copy()
        if versions := self.versions:
            moved = self._offer_moves(versions)
            changed = versions.changed_facets()
            left = self._offer_corrections(changed, editions)
            if self.answers.changed == CORRECT:
                revision.moved = len(moved)
                is_loose[moved] = is_loose[changed["played_at"]] = True
            # What is not taken now is offered again.
            left = np.union1d(left, matches.having(Status.LEFT_OUT)).astype(np.int64)
            left = left[versions.new.partners[left] != NONE]
            but = (TURN, IS_GONE)
            facets.copy_rows(left, versions.old.rows, versions.new.partners[left], but)
            facets.put(IS_MOVED, moved, self.answers.changed != CORRECT)
        revision.orders = wanted_orders(times, facets[TURN], facets[GAME], is_loose)
        self._keep_copies()
        return revision

    def _offer_moves(self, versions: Versions) -> Ints:
        """Those moved rows whose games the site does not have in that order already."""
        facets, is_moved = self.facets, np.zeros(len(self.rows), bool)
        is_moved[versions.moved()] = True
        is_moved &= self.matches.status == Status.KNOWN
        orders = wanted_orders(facets[TIME], facets[TURN], facets[GAME], is_moved)
        for time, wanted in list(orders.items()):
            games = self.ladder.games.filter(played_at=from_micros(time), is_void=False)
            if (
                arranged(ids := list(games.oldest_first().values_list("pk", flat=True)), wanted)
                == ids
            ):
                del orders[time]
        moved = np.flatnonzero(is_moved & np.isin(facets[TIME], list(orders)))
        for at in moved.tolist():
            self._note(findings.MOVED, at)
        return moved

    def _offer_corrections(self, changed: dict[str, Ints], editions: Sequence[Edition]) -> Ints:
        """Returns the changed rows whose games are left as they are."""
        rows = np.unique(np.concatenate(list(changed.values())))
        rows = rows[self.matches.status[rows] == Status.KNOWN]
        rows = rows[self._of_games("is_void", rows) == 0]
        new_ks = {e.stored.pk: e for e in editions if e.stored and e.new_k is not None}
        for edition in editions if len(rows) else ():
            if edition.stored:
                for row in edition.rows:
                    row.tournament_id = row.tournament_id or edition.stored.pk
        found = []
        for at, correction in self._corrections(rows, changed):
            game = correction.game
            restated = new_ks.get(game.tournament_id or 0)
            differences = list(correction.differences())
            if restated:
                label = _("K of %s") % game.tournament
                differences.append(Difference(label, plain(restated.k), plain(restated.new_k)))
            if differences:
                found.append((at, correction))
                self._note(findings.CHANGED, at, differences)
            if len(found) > MOST_CORRECTIONS:  # The rest are only counted.
                self.findings.counts[findings.CHANGED] += int(np.count_nonzero(rows > at))
                break
        else:
            at = len(self.rows)
        offered = np.union1d([at for at, _correction in found], rows[rows > at]).astype(np.int64)
        self.matches.status[offered] = Status.CHANGED
        if self.answers.changed != CORRECT:
            for edition in new_ks.values():
                edition.new_k = None
            return offered
        self.revision.corrections = [correction for _at, correction in found]
        return offered[:0]

    def _corrections(
        self, rows: Ints, changed: dict[str, Ints]
    ) -> Iterator[tuple[int, Correction]]:
        for start in range(0, len(rows), MOST_CORRECTIONS):
            some, names = rows[start : start + MOST_CORRECTIONS], defaultdict(set)
            for name, differing in changed.items():
                for at in some[find(some, differing)[0]].tolist():
                    names[at].add(name)
            games = Game.objects.listed(self.matches.games[some].tolist(), [self.ladder])
            for at, game in zip(some.tolist(), games, strict=True):
                yield at, Correction(self.ladder.kind, game, self.rows[at], names[at])

    def _note(self, category: str, at: int, differences: Sequence[Difference] = ()) -> None:
        row, game = self.rows[at], int(self.matches.games[at])
        text = self.ladder.kind.headline(row) if self.findings.has_room(category) else ""
        self.findings.add(category, row.sheet, row.line, text, game, differences)

    def _offer_voids(self, versions: Versions) -> tuple[Ints, Flags]:
        """The old rows that the file lacks and whose games stay, and which of them have gone."""
        those, old = versions.missing(), versions.old.rows
        those = those[~np.isin(old[GAME][those], self.matches.games)]
        is_gone = ~self._may_be_bad_rows(versions, those)
        is_void = self.stored["is_void"][find(old[GAME][those], self.stored["id"])[1]] != 0
        is_offered = is_gone & ~is_void
        ids = old[GAME][those[is_offered]].tolist()
        games = Game.objects.listed(ids[: MOST_CORRECTIONS + 1], [self.ladder])
        for game in games:
            text = f"{game.headline} · {plain(game.played_at).removesuffix(', 00:00')}"
            self.findings.add(findings.MISSING, self.rows[0].sheet, 0, text, game.pk)
        self.findings.counts[findings.MISSING] = len(ids)
        if not self.answers.void_missing:
            return those, is_gone
        self.revision.voids = games
        return those[~is_offered], is_gone[~is_offered]

    def _may_be_bad_rows(self, versions: Versions, those: Ints) -> Flags:
        """A row that cannot be read now has not left the sheet."""
        bad = self.findings.kept.get(findings.BAD, [])
        if not bad or len(bad) < self.findings.counts[findings.BAD]:
            return np.full(len(those), bool(bad))
        lines = defaultdict(list)
        for finding in bad:
            lines[finding.sheet].append(finding.line)
        places = versions.surroundings(those)
        return np.array([any(a < n < b for n in lines[table]) for table, a, b in places], bool)

    def _keep_copies(self) -> None:
        """The file's tables as the next import is to remember them."""
        versions, revision, facets = self.versions, self.revision, self.facets
        tables = np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))
        places, earlier = np.arange(len(facets)), []
        if versions:
            those, is_gone = self._offer_voids(versions)
            earlier = [versions.sheets[at] for at in np.flatnonzero(versions.is_predecessor)]
            revision.replaced = [pk for sheet in earlier for pk in sheet.copies]
            is_open = len(those) or revision.voids or any(e.twin is not None for e in earlier)
            revision.taken_as = SEPARATE if not earlier else EDITED if is_open else ""
            if len(those):
                absent, before = versions.old.rows.take(those), versions.old.anchors(1)[those]
                absent.columns |= {IS_GONE: is_gone, IS_MOVED: ~is_gone}
                before = np.where(before == NONE, NONE, versions.old.partners[before])
                facets, places = Facets.joined([facets, absent]), np.append(places, before)
                tables = np.append(tables, versions.heirs()[versions.old.tables[those]])
        for table in range(len(self.bounds) - 1):
            own = np.flatnonzero((tables == table) & (facets[GAME] != 0))
            own = own[np.argsort(places[own], kind="stable")]
            is_whole = len(own) == len(facets) and facets is self.facets
            revision.copies += [facets if is_whole else facets.take(own)] * bool(len(own))
        kept = [sheet.rows for sheet in earlier if not sheet.is_older]
        if len(earlier) == len(revision.copies) and all(
            any(map(copy.equals, kept)) for copy in revision.copies
        ):
            revision.copies, revision.replaced = [], []


def _stored_games(ladder: Ladder) -> dict[str, Ints]:
    return fetch_columns(
        ladder.games.all(),
        {
            "id": (F("id"), np.int32),
            "tournament": (Coalesce("tournament", 0, output_field=IntegerField()), np.int32),
            "round": (Coalesce("round", NONE, output_field=IntegerField()), np.int16),
            "has_k": (Case(When(k=None, then=0), default=1), np.int8),
            "is_void": (Cast("is_void", IntegerField()), np.int8),
        },
    )
