"""What a player's profile shows, on the site and in the API."""

from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from typing import Self

from desk.honours.lists import Trophies
from ladder.ratings.careers import Appearance, Career
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow
from ladder.ratings.partners import Partnership
from ladder.ratings.places import Spread
from ladder.ratings.rivalries import Score, rivals_of
from ladder.ratings.seasons import Finish, finishes_of
from ladder.ratings.tallies import Tally
from ladder.scopes import Scope
from tournaments.night.evenings import night_ids

RECORDS_LISTED = 100
TOURNAMENTS_LISTED = 5


@dataclass
class LadderProfile:
    """All but the standing itself, which is a `LeaderboardRow`."""

    career: Career
    ranked_count: int
    since: datetime | None
    finishes: list[Finish]
    rivals: list[Score]
    tallies: dict[str, list[Tally]]
    places: Spread
    picks: list[Tally]
    partners: list[Partnership]
    brilliancies: list[float]
    brilliancy: float | None  # Their average.
    placed_in: list[tuple[Appearance, int | None]]  # The latest tournaments, each with its place.

    @classmethod
    def of(cls, row: LeaderboardRow, trophies: Trophies) -> Self:
        ladder, player = row.ladder, row.player
        career = Career(Scope(ladder), player, played=row.played)
        brilliancies = career.brilliancies()
        latest = career.appearances(TOURNAMENTS_LISTED, night_ids(ladder))
        final_places = trophies.in_tournaments
        return cls(
            career=career,
            ranked_count=Leaderboard(Scope(ladder)).ranked_count,
            since=career.since,
            finishes=finishes_of(player, ladder),
            rivals=rivals_of(player, ladder),
            tallies=career.tallies(),
            places=career.places(),
            picks=career.picks(RECORDS_LISTED),
            partners=career.partners(RECORDS_LISTED),
            brilliancies=brilliancies,
            brilliancy=fmean(brilliancies) if brilliancies else None,
            placed_in=[(played, final_places.get(played.tournament.pk)) for played in latest],
        )
