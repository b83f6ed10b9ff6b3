"""Whom a player might like to invite."""

from typing import NamedTuple

import numpy as np

from ladder.models import Ladder
from ladder.rankings import IDLE
from ladder.standings import Leaderboard, Row, strengths
from players.models import Player


class Suggestion(NamedTuple):
    row: Row
    chance: float | None  # Of beating them.


def suggested_opponents(ladder: Ladder, player: Player, limit: int = 4) -> list[Suggestion]:
    """The active members whose ratings are nearest."""
    board, own = Leaderboard(ladder), strengths(ladder, [player.pk])[player.pk]
    ranking = board.ranking
    members = Player.objects.filter(account__is_active=True).exclude(pk=player.pk)
    is_member = np.isin(ranking.players, list(members.values_list("pk", flat=True)))
    eligible = np.flatnonzero(is_member & (ranking.groups < IDLE))
    nearest = eligible[np.argsort(abs(ranking.now["rating"][eligible] - own.rating))[:limit]]
    rows = board.rows_of(Player.objects.filter(pk__in=ranking.players[nearest].tolist())).values()
    return [
        Suggestion(row, ladder.system.win_chance(own, row.strength))
        for row in sorted(rows, key=lambda row: abs(row.rating - own.rating))
    ]
