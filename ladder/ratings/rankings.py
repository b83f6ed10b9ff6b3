"""A whole ladder in order. Each process keeps these, and reads only what a replay has changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import F, QuerySet

from core.arrays import NEVER, Flags, Floats, Ints, Packed, to_micros
from core.bulk import Selected, fetch_rows
from core.locks import snapshot
from core.prepared import prepared, prepared_columns
from ladder.models import Ladder, Season, SeasonRanking, Standing
from ladder.ratings.eligibility import RANKED, UNLISTED, Eligibility
from ladder.replay import season_storage, storage
from ladder.replay.engine import movement_date
from ladder.replay.histories import RECORD, opaque
from ladder.replay.seasons import LINE, lines_in
from ladder.scopes import Scope


@dataclass(frozen=True)
class Ranking:
    """A whole ladder in order, as arrays. It holds no names, so a rename never outdates it."""

    players: Ints  # Rising, as are the next arrays.
    now: Packed
    earlier: Packed
    eligibility: Eligibility
    season_scores: Floats | None = None

    @property
    def scores(self) -> Floats:
        """What it is in order of."""
        return self.now["rating"] if self.season_scores is None else self.season_scores

    def _groups(self, records: Packed) -> Ints:
        return self.eligibility.groups(records, records["rated_at"].max(initial=NEVER))

    @cached_property
    def groups(self) -> Ints:
        return self._groups(self.now)

    @cached_property
    def ranks(self) -> Ints:
        return _ranks(self.groups, self.scores)

    @cached_property
    def earlier_ranks(self) -> Ints:
        return _ranks(self._groups(self.earlier), self.earlier["rating"])

    @cached_property
    def order(self) -> Ints:
        return np.lexsort((-self.scores, self.groups))

    @cached_property
    def positions(self) -> Ints:
        return np.argsort(self.order)

    @cached_property
    def group_sizes(self) -> list[int]:
        return group_sizes(self.groups)


def _ranks(groups: Ints, scores: Floats) -> Ints:
    """Exact ties share a rank. 0 stands for none."""
    ranked = np.flatnonzero(groups == RANKED)
    ratings = -scores[ranked]
    order = np.argsort(ratings)
    ranks = np.zeros(len(groups), np.int64)
    ranks[ranked[order]] = np.searchsorted(ratings[order], ratings[order]) + 1
    return ranks


def group_sizes(groups: Ints) -> list[int]:
    return list(np.bincount(groups, minlength=UNLISTED + 1).tolist())


class _Known(NamedTuple):
    version: tuple[UUID, Eligibility]
    ranking: Ranking
    stamps: Ints  # Of the standings that it was read from.


_known: dict[int, _Known] = {}  # By the ladder's id.


def current_ranking(scope: Scope) -> Ranking:
    return current_rankings([scope.ladder])[0]


def current_rankings(ladders: Sequence[Ladder]) -> list[Ranking]:
    """Any number of ladders take the same few queries."""
    found = {ladder.pk: known for ladder in ladders if (known := _known.get(ladder.pk))}
    outdated = [
        ladder
        for ladder in ladders
        if ladder.pk not in found
        or found[ladder.pk].version != (ladder.ratings_version, Eligibility.of(ladder))
    ]
    if outdated:
        with snapshot():
            fresh = _brought_up_to_date(outdated, found)
        found |= fresh
        _known.update(fresh)
    return [found[ladder.pk].ranking for ladder in ladders]


def _brought_up_to_date(ladders: list[Ladder], known: dict[int, _Known]) -> dict[int, _Known]:
    ids = [ladder.pk for ladder in ladders]
    # A ladder may be older than this transaction's own writes, which could yet be rolled back.
    versions = {ladder.pk: ladder.ratings_version for ladder in _versions.all(ids)}
    listed = _stamps.fetch(ids)
    order = np.lexsort((listed["player"], listed["ladder"]))
    owners, players, stamps = (listed[name][order] for name in ("ladder", "player", "stamp"))

    fresh, changed = {}, []
    for ladder in ladders:
        own = slice(*np.searchsorted(owners, [ladder.pk, ladder.pk + 1]))
        now, earlier, is_changed = _carried_over(known.get(ladder.pk), players[own], stamps[own])
        ranking = Ranking(players[own].copy(), now, earlier, Eligibility.of(ladder))
        version = versions[ladder.pk], Eligibility.of(ladder)
        fresh[ladder.pk] = _Known(version, ranking, stamps[own].copy())
        changed.append(ranking.players[is_changed])

    rows = sorted(_records.rows(ids, np.unique(np.concatenate(changed))))
    for ladder_id, own_rows in groupby(rows, itemgetter(0)):
        _ladder, player_ids, *columns = zip(*own_rows, strict=True)
        ranking = fresh[ladder_id].ranking
        places = np.searchsorted(ranking.players, player_ids)
        for records, blobs in zip((ranking.now, ranking.earlier), columns, strict=True):
            opaque(records)[places] = opaque(storage.unpack(blobs, RECORD))
    return fresh


def _carried_over(
    known: _Known | None, players: Ints, stamps: Ints
) -> tuple[Packed, Packed, Flags]:
    """These players' records now and earlier, and which of them have to be read afresh."""
    if not (known and len(known.stamps)):
        now, earlier = np.empty((2, len(players)), RECORD)
        return now, earlier, np.ones(len(players), bool)
    old = np.searchsorted(known.ranking.players, players).clip(max=len(known.stamps) - 1)
    is_changed = (known.ranking.players[old] != players) | (known.stamps[old] != stamps)
    return known.ranking.now.take(old), known.ranking.earlier.take(old), is_changed


@prepared
def _versions(ladder_ids: list[int]) -> QuerySet[Ladder]:
    return Ladder.objects.filter(pk__in=ladder_ids).only("ratings_version")


@prepared_columns
def _stamps(ladder_ids: list[int]) -> tuple[QuerySet[Standing], Selected]:
    columns: Selected = {name: (F(name), np.int64) for name in ("ladder", "player", "stamp")}
    return Standing.objects.filter(ladder__in=ladder_ids), columns


@prepared
def _records(ladder_ids: list[int], players: Ints) -> QuerySet[Standing, Any]:
    standings = Standing.objects.filter(ladder__in=ladder_ids, player__in=players)
    return standings.values_list("ladder", "player", "now", "earlier")


def past_ranking(scope: Scope, as_of: datetime) -> Ranking:
    return _past_ranking(scope, as_of, scope.ladder.ratings_version, Eligibility.of(scope.ladder))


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
    return Ranking(histories.players, now, earlier, Eligibility.of(scope.ladder))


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
    return Ranking(players, now, earlier, Eligibility(min_games, idle_days=0), scores)
