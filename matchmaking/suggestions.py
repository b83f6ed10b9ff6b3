"""Whom a player might like to invite."""

from typing import NamedTuple

from ladder.models import Ladder
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow, strengths
from ladder.scopes import Scope
from players.models import Player


class Suggestion(NamedTuple):
    row: LeaderboardRow
    chance: float | None  # Of beating them.


def suggested_opponents(ladder: Ladder, player: Player, limit: int = 4) -> list[Suggestion]:
    """The active members whose ratings are nearest."""
    own = strengths(ladder, [player.pk])[player.pk]
    members = Player.objects.filter(account__is_active=True).exclude(pk=player.pk)
    rows = Leaderboard(Scope(ladder)).nearest(
        own.rating, list(members.values_list("pk", flat=True)), limit
    )
    return [Suggestion(row, ladder.formula.win_chance(own, row.strength)) for row in rows]
