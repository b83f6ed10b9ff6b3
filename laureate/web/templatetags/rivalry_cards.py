from typing import Any

from django import template

from ladder.kinds.columns import Result
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.rivalries import Rivalry
from ladder.scopes import Scope

register = template.Library()

RECENT_MEETINGS = 10


@register.inclusion_tag("ladder/rivalry_card.html")
def rivalry_card(rivalry: Rivalry) -> dict[str, Any]:
    """The card, seen from `rivalry.player`. It needs css/almanac.css."""
    players = [rivalry.player, rivalry.opponent]
    rows = Leaderboard(Scope(rivalry.ladder)).rows_of(players) if rivalry.ladder else {}
    winners = {Result.WIN: rivalry.player, Result.LOSS: rivalry.opponent}
    leader, streak = rivalry.streak
    chance = rivalry.win_chance
    return {
        "rivalry": rivalry,
        "corners": [(player, rows.get(player.pk)) for player in players],
        "recent": [
            (result, winners.get(result)) for result in rivalry.results[-RECENT_MEETINGS:].tolist()
        ],
        "leader": leader if streak > 1 else None,
        "streak": streak,
        "chances": None if chance is None else (chance, 1 - chance),
    }
