"""Who stands where: ranks, tiers, movement and form, now or as of any date."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from core.arrays import Floats, Ints, Packed, from_micros, to_micros
from core.prepared import prepared
from ladder.formulas.base import Start
from ladder.models import Ladder, Season, StartingRating
from ladder.models.ladder import Tier
from ladder.ratings.eligibility import IDLE, UNLISTED
from ladder.ratings.rankings import (
    current_ranking,
    current_rankings,
    group_sizes,
    past_ranking,
    season_ranking,
)
from ladder.replay import storage
from ladder.replay.histories import RECORD
from ladder.scopes import Scope
from players.lookup import players_by_id
from players.models import Player


@dataclass
class LeaderboardRow:
    """One player on one ladder, or in one of its seasons."""

    ladder: Ladder
    player: Player
    rating: float
    deviation: float | None  # Aged to the present, or to the season's end.
    volatility: float | None
    peak: float | None
    games: int  # Rated.
    played: int  # Rated or not.
    wins: int
    draws: int
    losses: int
    rated_micros: int
    form: list[int]  # Oldest first, as is the trend.
    trend: list[float]
    rank: int | None
    is_established: bool
    is_provisional: bool
    is_idle: bool
    position: int | None  # In the list with idle players, from 0. None without a rated game.
    earlier_rank: int | None
    earlier_rating: float  # In a season, what the player began it with.
    score: float  # What the rank follows: the rating, unless a season chooses otherwise.
    season: Season | None

    @property
    def rated_at(self) -> datetime | None:
        return from_micros(self.rated_micros) if self.form else None

    @property
    def shown_score(self) -> str:
        return self.season.show_score(self.score) if self.season else self.ladder.show(self.score)

    @property
    def games_for_rank(self) -> int:
        return self.season.min_games if self.season else self.ladder.settings["established_games"]

    @property
    def games_needed(self) -> int:
        return max(self.games_for_rank - self.games, 0)

    @property
    def tier(self) -> Tier | None:
        return self.ladder.tier_at(self.rating) if self._has_tier else None

    @property
    def next_tier(self) -> Tier | None:
        return self.ladder.tier_above(self.rating) if self._has_tier else None

    @property
    def points_to_next_tier(self) -> float | None:
        return self.ladder.points_to(self.next_tier, self.rating) if self.next_tier else None

    @property
    def _has_tier(self) -> bool:
        return self.is_established and not self.season

    @property
    def places_gained(self) -> int | None:
        return self.earlier_rank - self.rank if self.rank and self.earlier_rank else None

    @property
    def strength(self) -> Start:
        """What `Formula.win_chance` compares."""
        return Start(self.rating, self.deviation or 0)


class Leaderboard:
    """A ladder's rows in order. Slices work, so Django's paginator takes it."""

    def __init__(
        self,
        scope: Scope,
        *,
        with_idle: bool = False,
        as_of: datetime | None = None,
        among: Sequence[int] | None = None,
    ) -> None:
        """`among` lists only the players with these ids, who keep their ranks among everybody."""
        self.ladder, self.season = scope.ladder, scope.season
        self.with_idle = with_idle
        self.moment = to_micros(min(as_of or timezone.now(), timezone.now()))
        if scope.season:
            self.moment = min(self.moment, to_micros(scope.season.ends_at))
            self._ranking = season_ranking(scope.season, as_of)
        else:
            self._ranking = past_ranking(scope, as_of) if as_of else current_ranking(scope)
        self._order, sizes = self._ranking.order, self._ranking.group_sizes
        if among is not None:
            self._order = self._order[np.isin(self._ranking.players[self._order], among)]
            sizes = group_sizes(self._ranking.groups[self._order])
        self.ranked_count, self.provisional_count, self.idle_count, _ = sizes

    def __len__(self) -> int:
        return self.ranked_count + self.provisional_count + self.idle_count * self.with_idle

    def __getitem__(self, positions: slice) -> list[LeaderboardRow]:
        return _rows_at({self: self._indexes_at(positions)})[self]

    def _indexes_at(self, positions: slice) -> Ints:
        return self._order[: len(self)][positions]

    def _indexes_of(self, player_ids: list[int]) -> Ints:
        known = self._ranking.players
        indexes = np.searchsorted(known, player_ids).tolist()
        pairs = zip(indexes, player_ids, strict=True)
        return np.array([i for i, pk in pairs if i < len(known) and known[i] == pk], np.int64)

    def rows_of(self, players: Iterable[Player]) -> dict[int, LeaderboardRow]:
        """By player id, for those of `players` who have a game or a starting rating here."""
        return {row.player.pk: row for row in _rows_of([self], players)}

    def row_of(self, player: Player) -> LeaderboardRow | None:
        return self.rows_of([player]).get(player.pk)

    @property
    def ranked_scores(self) -> Floats:
        """Highest first."""
        ranking = self._ranking
        return ranking.scores[self._order[: self.ranked_count]].astype(np.float64)

    def nearest(self, rating: float, among: Sequence[int], limit: int) -> list[LeaderboardRow]:
        """Those of these players, idle ones aside, whose ratings are nearest to that."""
        ranking = self._ranking
        eligible = np.flatnonzero(np.isin(ranking.players, among) & (ranking.groups < IDLE))
        nearest = eligible[np.argsort(abs(ranking.now["rating"][eligible] - rating))[:limit]]
        return _rows_at({self: nearest})[self]

    def sort_key(self, position: int) -> tuple[int, float, int]:
        """It rises down the list, and stays good while the player's own score does."""
        ranking, at = self._ranking, self._order[position]
        return int(ranking.groups[at]), -float(ranking.scores[at]), int(ranking.players[at])

    def _rows(
        self, indexes: Ints, players: dict[int, Player], starts: dict[tuple[int, int], float]
    ) -> list[LeaderboardRow]:
        ranking, formula = self._ranking, self.ladder.formula
        records = ranking.now[indexes]
        now = {name: records[name].tolist() for name in RECORD.names or ()}
        groups, ranks, earlier_ranks, positions, earlier_ratings, scores = (
            column[indexes].tolist()
            for column in (
                ranking.groups,
                ranking.ranks,
                ranking.earlier_ranks,
                ranking.positions,
                ranking.earlier["rating"],
                ranking.scores,
            )
        )
        is_established = ranking.eligibility.is_established(records).tolist()
        rows = []
        for i, pk in enumerate(ranking.players[indexes].tolist()):
            # Records hold the highest rating after a game. A given starting rating counts too.
            given = starts.get((self.ladder.pk, pk), -np.inf) if now["seeded"][i] else -np.inf
            peak = max(now["peak"][i], given)
            rated_at, volatility = now["rated_at"][i], now["volatility"][i]
            deviation = formula.aged_deviation(
                now["deviation"][i], volatility, rated_at, self.moment
            )
            form = [result for result in now["form"][i] if result >= 0]
            rows.append(
                LeaderboardRow(
                    ladder=self.ladder,
                    player=players[pk],
                    rating=now["rating"][i],
                    deviation=deviation if formula.has_deviation else None,
                    volatility=volatility if formula.has_deviation else None,
                    peak=peak if peak > -np.inf else None,
                    games=now["games"][i],
                    played=now["played"][i],
                    wins=now["wins"][i],
                    draws=now["draws"][i],
                    losses=now["losses"][i],
                    rated_micros=rated_at,
                    form=form,
                    trend=now["trend"][i][-now["games"][i] - 1 :]
                    if form and not self.season
                    else [],
                    rank=ranks[i] or None,
                    is_established=is_established[i],
                    is_provisional=now["games"][i] < ranking.eligibility.established_games,
                    is_idle=groups[i] == IDLE,
                    position=None if groups[i] == UNLISTED else positions[i],
                    earlier_rank=earlier_ranks[i] or None,
                    earlier_rating=earlier_ratings[i],
                    score=scores[i],
                    season=self.season,
                )
            )
        return rows


def _rows_at(
    places: dict[Leaderboard, Ints], players: dict[int, Player] | None = None
) -> dict[Leaderboard, list[LeaderboardRow]]:
    """Any number of leaderboards take the same queries."""
    ids, seeded = [], []
    for leaderboard, indexes in places.items():
        own = leaderboard._ranking.players[indexes]
        ids += own.tolist()
        seeded += own[leaderboard._ranking.now["seeded"][indexes].astype(bool)].tolist()
    if players is None:
        players = players_by_id(ids)
    given = _starts.rows([each.ladder.pk for each in places], seeded) if seeded else []
    starts = {(ladder_id, player_id): rating for ladder_id, player_id, rating in given}
    return {each: each._rows(indexes, players, starts) for each, indexes in places.items()}


@prepared
def _starts(ladder_ids: list[int], player_ids: list[int]) -> QuerySet[StartingRating, Any]:
    starts = StartingRating.objects.filter(ladder__in=ladder_ids, player__in=player_ids)
    return starts.values_list("ladder", "player", "rating")


def _rows_of(leaderboards: list[Leaderboard], players: Iterable[Player]) -> list[LeaderboardRow]:
    wanted = {player.pk: player for player in players}
    places = {each: each._indexes_of(list(wanted)) for each in leaderboards}
    return [row for rows in _rows_at(places, wanted).values() for row in rows]


def _lifetime_leaderboards(ladders: Sequence[Ladder]) -> list[Leaderboard]:
    current_rankings(ladders)  # All at once, for each to find.
    return [Leaderboard(Scope(ladder)) for ladder in ladders]


def leaders_on(ladders: Sequence[Ladder], count: int) -> dict[Leaderboard, list[LeaderboardRow]]:
    """Each ladder's leaderboard, with its first rows."""
    leaderboards = _lifetime_leaderboards(ladders)
    return _rows_at({each: each._indexes_at(slice(count)) for each in leaderboards})


def rows_on(ladders: Sequence[Ladder], players: Iterable[Player]) -> list[LeaderboardRow]:
    """These players on whichever of these ladders they have a row."""
    return _rows_of(_lifetime_leaderboards(ladders), players)


def rows_for(player: Player) -> list[LeaderboardRow]:
    """The player on each of their ladders, the one with most games first."""
    rows = rows_on(storage.ladders_rating.all(player.pk), [player])
    return sorted(rows, key=lambda row: -row.played)


def strengths(ladder: Ladder, player_ids: Iterable[int]) -> dict[int, Start]:
    """These players' ratings with deviations aged to now, newcomers included."""
    players = sorted({*player_ids})
    records = storage.current_records(ladder, np.array(players, np.int64))
    return dict(zip(players, strengths_in(ladder, records), strict=True))


def strengths_in(ladder: Ladder, records: Packed) -> list[Start]:
    aged, now = ladder.formula.aged_deviation, to_micros(timezone.now())
    columns = (records[name].tolist() for name in ("rating", "deviation", "volatility", "rated_at"))
    return [
        Start(rating, aged(deviation, volatility, rated_at, now), volatility)
        for rating, deviation, volatility, rated_at in zip(*columns, strict=True)
    ]
