"""The demo's tournaments."""

import random
from datetime import datetime, timedelta

from ladder.models import Ladder
from ladder.writes.games import record_games
from laureate.demo import seasons
from laureate.demo.cast import Member
from tournaments.writes import create_tournament


def hold_tournaments(
    rng: random.Random, members: list[Member], masks: list[Member], now: datetime
) -> None:
    ladder = Ladder.objects.get(slug="mafia")
    start = (now - timedelta(days=45)).replace(hour=17, minute=0, second=0, microsecond=0)
    cup = create_tournament(ladder, "Осенний кубок", start.date(), start.date(), k=1.5, by=None)
    games = [
        seasons.mafia(rng, masks[:12], start + timedelta(minutes=50 * number))
        for number in range(6)
    ]
    for number, game in enumerate(games, 1):
        game.event_id, game.round = cup.pk, number
    record_games(ladder, games, by=None)
