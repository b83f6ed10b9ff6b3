"""All that one game did to its players: what the screen at its end shows."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from core.arrays import Ints, to_micros
from core.prepared import prepared
from ladder.models import Game, HistoryChunk, Ladder, Season, Standing
from ladder.models.ladder import Tier
from ladder.ratings.changes import RatingChange, pending_games
from ladder.ratings.counted_ranks import Ranks, ranks_around
from ladder.ratings.eligibility import Eligibility, tiers_of
from ladder.ratings.rivalries import streak_in
from ladder.ratings.seasons import SeasonChange, season_changes_in, season_of
from ladder.ratings.tallies import count_results
from ladder.replay import storage
from ladder.replay.histories import MEETING, Histories, opponents_in, results_in
from ladder.scopes import Scope

MOST_SEATS_WITH_RIVALRIES = 12  # They grow with the square of the seats.


class HeadToHead(NamedTuple):
    """The record against one opponent on this ladder, up to and including the game."""

    opponent_id: int
    wins: int
    draws: int
    losses: int
    streak: int  # Wins in a row, or losses below zero.

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass
class SeatAftermath:
    change: RatingChange
    rank_before: int | None
    rank_after: int | None
    tier_before: Tier | None
    tier_after: Tier | None
    next_tier: Tier | None
    games_needed: int
    season: SeasonChange | None
    rivalries: list[HeadToHead]

    @property
    def points_to_next_tier(self) -> float | None:
        tier, ladder = self.next_tier, self.change.ladder
        return ladder.points_to(tier, self.change.after) if tier else None


@dataclass
class Aftermath:
    """It has no seats for a game that is void, unfinished or pending."""

    seats: dict[int, SeatAftermath] = field(default_factory=dict)  # By player id.
    season: Season | None = None
    # Ranks depend on everybody, so they are known only until one of the players is rated again.
    is_latest: bool = False


def aftermath_of(game: Game) -> Aftermath:
    """The game comes with its ladder and seats."""
    ladder, season, at = game.ladder, season_of(game), to_micros(game.played_at)
    if game.is_void or not game.outcome or pending_games([game]):
        return Aftermath(season=season)
    seated = [seat.player_id for seat in game.lineup]
    if season:
        histories = storage.load_around(season, seated, at)
    else:
        histories = storage.load_histories(Scope(ladder), seated, at, at)
    own = np.flatnonzero(histories.entries["game"] == game.pk)
    players = histories.players[histories.owners_of(own)]
    before, after = histories.records_around(own)
    rated_games = dict(_rated_games.rows(ladder.pk, players))
    is_latest = bool(len(own)) and list(map(rated_games.get, players)) == after["games"].tolist()
    unknown: Ranks = [None] * len(own)
    ranks = ranks_around(ladder, players, before, after) if is_latest else (unknown, unknown)
    in_season = season_changes_in(season, histories, game) if season else {}
    rivalries = _rivalries(ladder, histories, own, at)

    eligibility = Eligibility.of(ladder)
    tiers_before, tiers_after = tiers_of(ladder, before), tiers_of(ladder, after)
    has_tier = eligibility.is_established(after)
    seats = {}
    for i, player_id in enumerate(players.tolist()):
        entry, rating = histories.entries[own[i]], float(after["rating"][i])
        change = RatingChange(
            ladder, float(before["rating"][i]), rating, int(entry["result"]), bool(entry["rated"])
        )
        seats[player_id] = SeatAftermath(
            change,
            ranks[0][i],
            ranks[1][i],
            tiers_before[i],
            tiers_after[i],
            ladder.tier_above(rating) if has_tier[i] else None,
            max(eligibility.established_games - int(after["games"][i]), 0),
            in_season.get(player_id),
            rivalries.get(player_id, []),
        )
    return Aftermath(seats, season, is_latest)


def _rivalries(
    ladder: Ladder, histories: Histories, own: Ints, at: int
) -> dict[int, list[HeadToHead]]:
    """`histories` end with the chunks that hold the time `at`, and `own` are the game's entries."""
    if len(own) > MOST_SEATS_WITH_RIVALRIES:
        return {}
    chunks = sorted(_meetings_until.rows(ladder.pk, histories.players, at))
    bounds, found = histories.meeting_bounds, {}
    for entry, index in zip(own.tolist(), histories.owners_of(own).tolist(), strict=True):
        player_id = int(histories.players[index])
        whole = storage.unpack((blob for pk, _, blob in chunks if pk == player_id), MEETING)
        since_then = bounds[histories.bounds[index + 1]] - bounds[entry + 1]
        meetings = whole[: len(whole) - since_then]
        opponents = opponents_in(histories.meetings[bounds[entry] : bounds[entry + 1]])
        found[player_id] = [_head_to_head(meetings, pk) for pk in opponents.tolist()]
    return found


def _head_to_head(meetings: Ints, opponent_id: int) -> HeadToHead:
    results = results_in(meetings[opponents_in(meetings) == opponent_id])
    return HeadToHead(opponent_id, *count_results(results), streak_in(results))


@prepared
def _rated_games(ladder_id: int, players: Ints) -> QuerySet[Standing, Any]:
    standings = Standing.objects.filter(ladder=ladder_id, player__in=players)
    return standings.values_list("player", "games")


@prepared
def _meetings_until(ladder_id: int, players: Ints, at: int) -> QuerySet[HistoryChunk, Any]:
    chunks = HistoryChunk.objects.filter(ladder=ladder_id, player__in=players, since__lte=at)
    return chunks.values_list("player", "number", "meetings")
