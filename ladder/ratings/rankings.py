"""A whole ladder in order. Each process keeps these, and reads only what a replay has changed."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import F

from core.arrays import DAY, NEVER, Floats, Ints, Packed, to_micros
from core.bulk import fetch_columns, fetch_rows, id_list
from core.locks import snapshot
from ladder.models import Ladder, Season, SeasonRanking
from ladder.replay import season_storage, storage
from ladder.replay.engine import movement_date
from ladder.replay.histories import RECORD, is_listed, opaque
from ladder.replay.seasons import LINE, lines_in
from ladder.scopes import Scope

RANKED, PROVISIONAL, IDLE, UNLISTED = range(4)  # In the order in which they are listed.


@dataclass(frozen=True)
class Ranking:
    """A whole ladder in order, as arrays. It holds no names, so a rename never outdates it."""

    players: Ints  # Rising, as are the next arrays.
    now: Packed
    earlier: Packed
    established_games: int
    idle_days: int
    season_scores: Floats | None = None

    @property
    def scores(self) -> Floats:
        """What it is in order of."""
        return self.now["rating"] if self.season_scores is None else self.season_scores

    def _groups(self, records: Packed) -> Ints:
        groups = np.where(records["games"] < self.established_games, PROVISIONAL, RANKED)
        has_played = records["rated_at"] != NEVER
        if self.idle_days:
            oldest = records["rated_at"].max(initial=NEVER) - self.idle_days * DAY
            groups[has_played & (records["rated_at"] < oldest)] = IDLE
        groups[~is_listed(records)] = UNLISTED
        return groups

    def _ranks(self, records: Packed, scores: Floats) -> Ints:
        """Exact ties share a rank. 0 stands for none."""
        ranked = np.flatnonzero(self._groups(records) == RANKED)
        ratings = -scores[ranked]
        order = np.argsort(ratings)
        ranks = np.zeros(len(records), np.int64)
        ranks[ranked[order]] = np.searchsorted(ratings[order], ratings[order]) + 1
        return ranks

    @cached_property
    def groups(self) -> Ints:
        return self._groups(self.now)

    @cached_property
    def ranks(self) -> Ints:
        return self._ranks(self.now, self.scores)

    @cached_property
    def earlier_ranks(self) -> Ints:
        return self._ranks(self.earlier, self.earlier["rating"])

    @cached_property
    def order(self) -> Ints:
        return np.lexsort((-self.scores, self.groups))

    @cached_property
    def positions(self) -> Ints:
        return np.argsort(self.order)

    @cached_property
    def group_sizes(self) -> list[int]:
        return group_sizes(self.groups)


def group_sizes(groups: Ints) -> list[int]:
    return list(np.bincount(groups, minlength=UNLISTED + 1).tolist())


def limits_of(ladder: Ladder) -> tuple[int, int]:
    return ladder.settings["established_games"], ladder.settings["idle_days"]


class _Known(NamedTuple):
    version: tuple[UUID, tuple[int, int]]
    ranking: Ranking
    stamps: Ints  # Of the standings that it was read from.


_known: dict[Scope, _Known] = {}


def current_ranking(scope: Scope) -> Ranking:
    ladder, known = scope.ladder, _known.get(scope)
    if known is None or known.version != (ladder.ratings_version, limits_of(ladder)):
        with snapshot():
            known = _known[scope] = _brought_up_to_date(scope, known)
    return known.ranking


def _brought_up_to_date(scope: Scope, known: _Known | None) -> _Known:
    ladder = scope.ladder
    # `ladder` may be older than this transaction's own writes, which could yet be rolled back.
    ratings_version = Ladder.objects.values_list("ratings_version", flat=True).get(pk=ladder.pk)
    standings = storage.standings_of(scope)
    listed = fetch_columns(standings, {name: (F(name), np.int64) for name in ("player", "stamp")})
    order = np.argsort(listed["player"])
    players, stamps = listed["player"][order], listed["stamp"][order]

    if known and len(known.stamps):
        old = np.searchsorted(known.ranking.players, players).clip(max=len(known.stamps) - 1)
        now, earlier = known.ranking.now.take(old), known.ranking.earlier.take(old)
        changed = (known.ranking.players[old] != players) | (known.stamps[old] != stamps)
    else:
        now, earlier = np.empty((2, len(players)), RECORD)
        changed = np.ones(len(players), bool)
    wanted = standings.filter(player__in=id_list(players[changed]))
    rows = sorted(fetch_rows(wanted.values_list("player", "now", "earlier")))
    places = np.searchsorted(players, [row[0] for row in rows])
    for records, column in ((now, 1), (earlier, 2)):
        opaque(records)[places] = opaque(storage.unpack((row[column] for row in rows), RECORD))
    return _Known(
        (ratings_version, limits_of(ladder)),
        Ranking(players, now, earlier, *limits_of(ladder)),
        stamps,
    )


def past_ranking(scope: Scope, as_of: datetime) -> Ranking:
    return _past_ranking(scope, as_of, scope.ladder.ratings_version, limits_of(scope.ladder))


@lru_cache(maxsize=4)  # Enough for paging through it.
def _past_ranking(scope: Scope, as_of: datetime, *version: object) -> Ranking:
    until_then = scope.games().filter(played_at__lte=as_of).order_by("-played_at")
    earlier_at = movement_date(until_then.values_list("played_at", flat=True).first())
    histories = storage.load_histories(
        scope, storage.everyone_on(scope), earlier_at, to_micros(as_of)
    )
    now, earlier = (
        histories.records(histories.stops_after(at)) for at in (to_micros(as_of), earlier_at)
    )
    later = scope.ladder.starts.filter(given_at__gt=as_of).values_list("player", flat=True)
    is_early = np.isin(histories.players, list(later))
    for records in (now, earlier):  # A starting rating alone lists nobody before it was given.
        records["seeded"][is_early & (records["rated_at"] == NEVER)] = False
    return Ranking(histories.players, now, earlier, *limits_of(scope.ladder))


def season_ranking(season: Season, as_of: datetime | None) -> Ranking:
    with snapshot():
        stamps = SeasonRanking.objects.filter(season=season.pk or 0).values_list("stamp")
        if not (found := fetch_rows(stamps)):
            return _ranking_of(np.empty(0, LINE), season.min_games)
        return _season_ranking(season, as_of, found[0], season.min_games)


@lru_cache(maxsize=16)
def _season_ranking(season: Season, as_of: datetime | None, *version: object) -> Ranking:
    lines = season_storage.lines_of_season(season.pk)
    if as_of:
        histories = storage.load_around(season, lines["player"], to_micros(as_of))
        lines = lines_in(season, histories.keeping(histories.entries["at"] <= to_micros(as_of)))
    return _ranking_of(lines, season.min_games)


def _ranking_of(lines: Packed, min_games: int) -> Ranking:
    """A season's movement is from its start, when nobody had a rank. Nobody is idle in it."""
    now, earlier = np.zeros((2, len(lines)), RECORD)
    for name in {*(RECORD.names or ())} & {*(LINE.names or ())}:
        now[name] = lines[name]
    earlier["rating"], earlier["rated_at"] = lines["carried"], NEVER
    players, scores = lines["player"].astype(np.int64), lines["score"].copy()
    return Ranking(players, now, earlier, min_games, 0, scores)
