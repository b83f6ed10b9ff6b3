"""Who finished where, in many seasons at once. For one season's whole table, use `Leaderboard`."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from core.arrays import Floats, Ints, to_micros
from core.bulk import fetch_rows, id_list
from core.prepared import prepared
from core.words import signed
from ladder.models import Game, Ladder, Season, SeasonRanking
from ladder.ratings.changes import pending_games
from ladder.replay import season_storage
from ladder.replay.histories import Histories
from ladder.replay.seasons import lines_in
from ladder.replay.storage import load_around, unpack
from players.models import Player


class Placed(NamedTuple):
    place: int  # Exact ties share one.
    player_id: int
    score: float  # `Season.show_score` shows it.


@dataclass
class Finish:
    """One player's season: how it ended, or how it stands."""

    season: Season
    place: int | None  # None with too few games.
    ranked_count: int
    score: float
    carried: float  # The season rating at its start, its end and its highest.
    rating: float
    peak: float
    games: int
    wins: int
    draws: int
    losses: int

    @property
    def shown_score(self) -> str:
        return self.season.show_score(self.score)

    @property
    def games_needed(self) -> int:
        return max(self.season.min_games - self.games, 0)


@dataclass
class SeasonChange:
    """What one game did to whatever ranks its season, for one player."""

    season: Season
    before: float
    after: float

    def __str__(self) -> str:
        if self.season.ranked_by == Season.RankedBy.POINTS:
            return signed(self.gain, 2).rstrip("0").rstrip(".")
        return self.season.ladder.show_change(self.before, self.after)

    @property
    def gain(self) -> float:
        return self.after - self.before

    @property
    def shown_after(self) -> str:
        return self.season.show_score(self.after)


class _Ranked(NamedTuple):
    """Everyone with a rank in one season, the best first."""

    stamp: int
    players: Ints
    scores: Floats
    places: Ints


NOBODY = _Ranked(0, np.empty(0, int), np.empty(0), np.empty(0, int))
_known: dict[int, _Ranked] = {}


def _ranked(season_ids: Iterable[int]) -> dict[int, _Ranked]:
    """Each process keeps these, and reads only those that a replay has rewritten."""
    rankings = SeasonRanking.objects.filter(season__in=id_list(season_ids))
    stamps = dict(fetch_rows(rankings.values_list("season", "stamp")))
    if changed := [pk for pk, stamp in stamps.items() if _known.get(pk, NOBODY).stamp != stamp]:
        rows = rankings.filter(season__in=id_list(changed)).values_list("season", "stamp", "scores")
        for pk, stamp, blob in fetch_rows(rows):
            ranked = unpack([blob], season_storage.SCORE)
            ranked = ranked[np.argsort(-ranked["score"], kind="stable")]
            places = np.searchsorted(-ranked["score"], -ranked["score"]) + 1
            _known[pk] = _Ranked(stamp, ranked["player"].copy(), ranked["score"].copy(), places)
    return {pk: _known.get(pk, NOBODY) for pk in stamps}


def podiums(seasons: Iterable[Season], places: int = 3) -> dict[int, list[Placed]]:
    """By season id, those in the first places. A season where nobody has a rank is left out."""
    found = {}
    for pk, ranked in _ranked(season.pk for season in seasons if season.pk).items():
        if count := int(np.searchsorted(ranked.places, places, "right")):
            columns = (ranked.places, ranked.players, ranked.scores)
            found[pk] = list(map(Placed, *(column[:count].tolist() for column in columns)))
    return found


def finishes_of(player: Player, ladder: Ladder) -> list[Finish]:
    """Each season in which the player has a rated game, the latest first."""
    if not ladder.seasons_until:
        return []
    lines = season_storage.lines_of_player(ladder, player.pk)
    facts = lines[["score", "carried", "rating", "peak", "games", "wins", "draws", "losses"]]
    own = dict(zip(lines["season"].tolist(), facts.tolist(), strict=True))
    rankings, finishes = _ranked(own), []
    for season in ladder.seasons.filter(pk__in=id_list(own)).reverse():
        ranked = rankings.get(season.pk, NOBODY)
        place = next(iter(ranked.places[ranked.players == player.pk].tolist()), None)
        finishes.append(Finish(season, place, len(ranked.players), *own[season.pk]))
    return finishes


def season_of(game: Game) -> Season | None:
    if not game.ladder.seasons_until or game.is_void or not game.outcome:
        return None
    if season := _season_on.first(game.ladder_id, timezone.localdate(game.played_at)):
        season.ladder = game.ladder
    return season


@prepared
def _season_on(ladder_id: int, day: date) -> QuerySet[Season]:
    return Season.objects.filter(ladder=ladder_id).holding(day)


def season_changes(game: Game, season: Season) -> dict[int, SeasonChange]:
    """By player id. Empty for an unrated game, and while ratings are pending."""
    if pending_games([game]):
        return {}
    players = [seat.player_id for seat in game.lineup]
    return season_changes_in(season, load_around(season, players, to_micros(game.played_at)), game)


def season_changes_in(season: Season, histories: Histories, game: Game) -> dict[int, SeasonChange]:
    """The same, from its players' histories as `load_around` gives them."""
    entries = histories.entries
    own = np.flatnonzero((entries["game"] == game.pk) & entries["rated"])
    stops = np.full(len(histories.players), -1)
    stops[histories.owners_of(own)] = own
    games_later = np.arange(len(entries)) - np.repeat(stops, np.diff(histories.bounds))
    earlier = lines_in(season, histories.keeping(games_later < 0))
    before = dict(earlier[["player", "score"]].tolist())
    after = lines_in(season, histories.keeping(games_later <= 0))
    return {
        pk: SeasonChange(season, before.get(pk, carried * season.is_ranked_by_rating), score)
        for pk, carried, score in after[["player", "carried", "score"]].tolist()
    }
