"""The one replay: read a ladder from where it is stale, rate it, and publish the outcome."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import QuerySet

from core.arrays import DAY, FOREVER, NEVER, Floats, Ints, from_micros, to_micros
from core.bulk import fetch_rows, insert_rows
from core.locks import snapshot
from core.prepared import prepared, prepared_update
from core.versions import bump_version
from ladder.columns import read_bonuses, read_ladder
from ladder.formulas.base import Past
from ladder.formulas.compiling import loading_numba_during
from ladder.kinds.columns import GameColumns
from ladder.models import Change, Ladder, RecordMark, StaleMark, Standing
from ladder.models.ladder import ladders_numbered
from ladder.replay import picks, storage, totals
from ladder.replay.comparing import holds_exactly
from ladder.replay.filing import file_by_player
from ladder.replay.histories import RECORD, Histories, ratings_of
from ladder.replay.season_storage import SeasonTables, load_scores, load_tables, replace_tables
from ladder.replay.seasons import SeasonCalendar, rate_seasons
from ladder.scopes import Scope

MOVEMENT_DAYS = 30
MOVES_KEPT = 100
LEADERS_KEPT = 12  # Seasons, and players who share first place in one.
SAME_RATING = 1e-9


@dataclass
class Inputs:
    """All that a replay needs, so that it can compute without holding the database."""

    scope: Scope
    marks: list[StaleMark]
    since: datetime | None  # None for a replay from the first game.
    played: GameColumns
    histories: Histories  # As published, for everyone whose rows may change.
    last_played_at: datetime | None
    published_ratings: Floats
    calendar: SeasonCalendar | None = None  # None for a ladder without seasons.
    tables: SeasonTables = field(default_factory=SeasonTables)  # As published.
    earlier: totals.Earlier = field(default_factory=totals.Earlier)

    @property
    def cut(self) -> int:
        return to_micros(self.since) if self.since else NEVER

    @property
    def players(self) -> Ints | None:
        """Those whose rows are replaced. None stands for everyone."""
        return self.histories.players if self.since else None


@dataclass
class Outcome:
    inputs: Inputs
    histories: Histories
    game_count: int
    tables: SeasonTables
    totals: Floats

    def chunk_rows(self) -> Iterator[tuple[Any, ...]]:
        return storage.chunk_rows(self.inputs.scope, self.histories, self.inputs.cut)

    def standing_rows(self) -> Iterator[tuple[Any, ...]]:
        earlier_at = movement_date(self.inputs.last_played_at)
        return storage.standing_rows(self.inputs.scope, self.histories, earlier_at)

    def total_rows(self) -> Iterator[tuple[Any, ...]]:
        inputs = self.inputs
        return totals.total_rows(inputs.scope.ladder, inputs.played, self.totals, inputs.earlier)

    def pick_gains(self) -> picks.Totals:
        if "pick" not in self.inputs.scope.ladder.kind.fields:
            return {}
        return picks.gains(self.inputs.histories.entries, self.histories.entries)

    def moves(self) -> dict[str, Any]:
        """Whose ratings differ from the published ones, in the form of `Change.moves`."""
        before, after = self.inputs.published_ratings, self.histories.closing["rating"]
        distance = np.abs(after - before)
        count = int(np.count_nonzero(distance > SAME_RATING))
        largest = np.argsort(-distance, kind="stable")[: min(count, MOVES_KEPT)]
        players = self.histories.players
        moves = {
            "count": count,
            "largest": [[int(players[i]), float(before[i]), float(after[i])] for i in largest],
        }
        leaders = list(islice(self._new_leaders(), LEADERS_KEPT))
        return moves | {"leaders": leaders} if leaders else moves

    def _new_leaders(self) -> Iterator[list[Any]]:
        """Each season whose first place changes hands, the latest first."""
        for season in reversed(self.inputs.calendar.seasons if self.inputs.calendar else []):
            before, after = self.inputs.tables.leaders(season), self.tables.leaders(season)
            if before != after:
                yield [season.name, before[:LEADERS_KEPT], after[:LEADERS_KEPT]]


def movement_date(last_played_at: datetime | None) -> int:
    return to_micros(last_played_at) - MOVEMENT_DAYS * DAY if last_played_at else NEVER


@prepared
def marks_of(ladder_id: int) -> QuerySet[StaleMark]:
    return StaleMark.objects.filter(ladder=ladder_id)


def stale_since(marks: list[StaleMark]) -> datetime | None:
    times = [mark.since for mark in marks if mark.since]
    return min(times) if times and len(times) == len(marks) else None


def read(ladder_id: int, *, from_start: bool = False) -> Inputs:
    """Call this within a snapshot, or while holding the ladder's row."""
    [ladder] = ladders_numbered.all([ladder_id])
    scope, marks = Scope(ladder), marks_of.all(ladder_id)
    since = None if from_start else stale_since(marks)
    least_seats = 0 if since else 2 * ladder.game_count
    played = loading_numba_during(lambda: read_ladder(ladder, since), least_seats)
    if len(played):
        last_played_at: datetime | None = from_micros(played.at[-1])
    else:
        newest = scope.games().order_by("-played_at")
        last_played_at = newest.values_list("played_at", flat=True).first()

    cut, tables = to_micros(since) if since else NEVER, SeasonTables()
    calendar = SeasonCalendar.after(ladder, cut) if ladder.seasons_until else None
    if since is None:
        histories, published = _from_scratch(scope, played.players)
        tables = SeasonTables(scores=load_scores(ladder, cut)) if calendar else tables
    else:
        earlier_at = movement_date(last_played_at)
        season_start = calendar.starts_at if calendar else FOREVER
        loaded_since = min(cut, earlier_at, season_start, ladder.formula.looks_back_to(played))
        players = np.union1d(played.players, _affected(scope, cut, earlier_at))
        histories = storage.load_lifetimes(scope, players, loaded_since, FOREVER, bool(calendar))
        published = histories.closing["rating"]
        tables = load_tables(ladder, players, cut) if calendar else tables
    played = played.among(histories.players)
    if calendar and "bonus" in ladder.kind.fields and calendar.counts_points:
        played.of_seats["bonus"] = read_bonuses(scope.games(since), played)
    earlier = totals.load_earlier(ladder, played, cut)
    return Inputs(
        scope, marks, since, played, histories, last_played_at, published, calendar, tables, earlier
    )


def _from_scratch(scope: Scope, seated: Ints) -> tuple[Histories, Floats]:
    """Empty histories for everyone who is or will be on the ladder, and their published ratings."""
    rows = fetch_rows(storage.standings_of(scope).values_list("player", "now"))
    standing = np.array([player for player, _ in rows], np.int64)
    seeded = np.array(scope.ladder.starts.values_list("player", flat=True), np.int64)
    players = reduce(np.union1d, [seated, standing, seeded])
    opening = storage.starting_records(scope, players)
    published = np.full(len(players), float(scope.ladder.formula.start.rating))
    records = storage.unpack((now for _, now in rows), RECORD)
    published[np.searchsorted(players, standing)] = records["rating"]
    return Histories.blank(players, opening), published


def _affected(scope: Scope, since: int, earlier_at: int) -> Ints:
    """Players with published games to redo, and those whose movement starts somewhere new."""
    return np.array(_outdated.rows(scope.ladder.pk, since, earlier_at), np.int64).ravel()


@prepared
def _outdated(ladder_id: int, since: int, earlier_at: int) -> QuerySet[Standing, Any]:
    standings = Standing.objects.filter(ladder=ladder_id).values_list("player")
    return standings.filter(played_at__gte=since).union(
        standings.filter(earlier_from__gt=earlier_at),
        standings.filter(earlier_until__lte=earlier_at),
        all=True,
    )


def compute(inputs: Inputs, *, compiled: bool | None = None) -> Outcome:
    ladder, published = inputs.scope.ladder, inputs.histories
    is_kept = published.entries["at"] < inputs.cut
    kept = published if is_kept.all() else published.keeping(is_kept)
    past = Past(inputs.cut, kept.ratings_at, inputs.earlier.total_at)
    rated = ladder.formula.rate(inputs.played, ratings_of(kept.closing), past, compiled=compiled)
    histories = kept.followed_by(file_by_player(ladder, inputs.played, rated, kept.opening))

    tables = inputs.tables
    if calendar := inputs.calendar:
        histories.seasonal, lines = rate_seasons(
            ladder, calendar, inputs.played, histories, kept.seasonal, inputs.cut, compiled
        )
        tables = tables.with_lines(inputs.players, lines, calendar.seasons)

    game_count = len(inputs.played)
    if inputs.since:
        game_count += ladder.game_count - len(np.unique(published.entries["game"][~is_kept]))
    return Outcome(inputs, histories, game_count, tables, rated.totals)


def publish(outcome: Outcome) -> bool:
    """Stores the outcome in one step, unless another replay has published since it was read.

    Changes made meanwhile are not lost: their marks stay, for a further and usually short replay.
    """
    inputs, ladder = outcome.inputs, outcome.inputs.scope.ladder
    chunks, standings = list(outcome.chunk_rows()), list(outcome.standing_rows())
    moves, pick_gains = outcome.moves(), outcome.pick_gains()
    is_stored = False
    if inputs.since is None and not moves["count"]:
        with snapshot():  # Reading the rows is much quicker than writing them, and needs no turn.
            is_stored = holds_exactly(inputs.scope, chunks, standings)
    versions = (ladder.ratings_version, uuid.uuid4())
    with transaction.atomic(savepoint=False):
        if not _move_on.run(ladder.pk, *versions, outcome.game_count, inputs.last_played_at):
            return False
        if not is_stored:
            storage.replace_rows(inputs.scope, inputs.players, inputs.cut, chunks, standings)
        if inputs.calendar or not inputs.since:
            ends = inputs.calendar.ends if inputs.calendar else {}
            replace_tables(ladder, inputs.players, inputs.cut, ends, outcome.tables)
        if ladder.formula.looks_back:
            totals.replace_totals(ladder, inputs.cut, outcome.total_rows())
        picks.add_to_totals(ladder, pick_gains, afresh=inputs.since is None)
        if len({mark.change_id for mark in inputs.marks} - {None}) > 1:
            moves["is_shared"] = True
        _settle_marks(inputs.marks, {str(ladder.pk): moves})
        since = connection.ops.adapt_datetimefield_value(inputs.since)
        insert_rows(RecordMark, ["ladder_id", "since"], [(ladder.pk, since)])
        bump_version(f"ratings-{ladder.pk}")
    return True


@prepared_update
def _move_on(
    ladder_id: int, old: uuid.UUID, new: uuid.UUID, games: int, last_played_at: datetime | None
) -> tuple[QuerySet[Ladder], dict[str, Any]]:
    return Ladder.objects.filter(pk=ladder_id, ratings_version=old), {
        "ratings_version": new,
        "game_count": games,
        "last_played_at": last_played_at,
        "failure": "",
        "retry_at": None,
    }


def _settle_marks(marks: list[StaleMark], moves: dict[str, Any]) -> None:
    """Changes that were replayed together share their moves."""
    for change in _moves_of.all([mark.change_id for mark in marks if mark.change_id]):
        _set_moves.run(change.pk, change.moves | moves)
    _marks.delete([mark.pk for mark in marks])


@prepared
def _moves_of(change_ids: list[int]) -> QuerySet[Change]:
    # A merge spans ladders, whose replays may publish at the same time.
    changes = Change.objects.filter(pk__in=change_ids).select_for_update(no_key=True)
    return changes.order_by("pk").only("moves")


@prepared_update
def _set_moves(change_id: int, moves: dict[str, Any]) -> tuple[QuerySet[Change], dict[str, Any]]:
    return Change.objects.filter(pk=change_id), {"moves": moves}


@prepared
def _marks(mark_ids: list[int]) -> QuerySet[StaleMark]:
    return StaleMark.objects.filter(pk__in=mark_ids)
