from collections.abc import Callable, Iterator

from django.utils import timezone

from desk.exports.sheets import Cell, Export
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow

PLAYERS_AT_ONCE = 2000

COLUMNS: dict[str, Callable[[LeaderboardRow], Cell]] = {
    "rank": lambda row: row.rank,
    "player": lambda row: str(row.player),
    "rating": lambda row: row.rating,
    "deviation": lambda row: row.deviation,
    "volatility": lambda row: row.volatility,
    "games": lambda row: row.games,
    "wins": lambda row: row.wins,
    "draws": lambda row: row.draws,
    "losses": lambda row: row.losses,
    "peak": lambda row: row.peak,
    "tier": lambda row: row.tier.name if row.tier else None,
    "status": lambda row: "idle" if row.is_idle else "ranked" if row.rank else "provisional",
    "last_rated": lambda row: str(timezone.localdate(row.rated_at)) if row.rated_at else None,
}


def rows_of(leaderboard: Leaderboard) -> Iterator[LeaderboardRow]:
    for start in range(0, len(leaderboard), PLAYERS_AT_ONCE):
        yield from leaderboard[start : start + PLAYERS_AT_ONCE]


def leaderboard_export(leaderboard: Leaderboard) -> Export:
    """Unrounded, and without the columns that mean nothing on this ladder."""
    ladder = leaderboard.ladder
    has_deviation = ladder.formula.has_deviation
    applies = {"deviation": has_deviation, "volatility": has_deviation, "tier": ladder.tiers}
    columns = [name for name in COLUMNS if applies.get(name, True)]
    rows = ([COLUMNS[name](row) for name in columns] for row in rows_of(leaderboard))
    return Export("Leaderboard", columns, rows)
