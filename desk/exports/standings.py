"""A ladder's leaderboard and roll of honour, and a tournament's table."""

from collections.abc import Callable, Iterator
from datetime import tzinfo

from django.utils import timezone

from desk.exports.writers import Cell, Export
from desk.honours.lists import HonourList
from ladder.models import Ladder
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow
from tournaments.models import Tournament
from tournaments.tables import Table, TableRow

PLAYERS_AT_ONCE = 2000
RECORD = ["played", "won", "drawn", "lost", "byes"]
RATINGS = ["rating_before", "rating_after", "rating_change"]


def _readers(zone: tzinfo) -> dict[str, Callable[[LeaderboardRow], Cell]]:
    return {
        "rank": lambda row: row.rank,
        "player": lambda row: str(row.player),
        "points": lambda row: row.score,
        "gain": lambda row: row.score,
        "rating": lambda row: row.rating,
        "deviation": lambda row: row.deviation,
        "volatility": lambda row: row.volatility,
        "games": lambda row: row.games,
        "wins": lambda row: row.wins,
        "draws": lambda row: row.draws,
        "losses": lambda row: row.losses,
        "peak": lambda row: row.peak,
        "tier": lambda row: tier.name if (tier := row.tier) else None,
        "status": lambda row: "idle" if row.is_idle else "ranked" if row.rank else "provisional",
        "last_rated": lambda row: row.rated_at and str(row.rated_at.astimezone(zone).date()),
    }


def rows_of(leaderboard: Leaderboard) -> Iterator[LeaderboardRow]:
    for start in range(0, len(leaderboard), PLAYERS_AT_ONCE):
        yield from leaderboard[start : start + PLAYERS_AT_ONCE]


def leaderboard_export(leaderboard: Leaderboard) -> Export:
    """Unrounded, and without the columns that mean nothing on this ladder."""
    ladder, season = leaderboard.ladder, leaderboard.season
    has_deviation = ladder.formula.has_deviation
    applies = {"deviation": has_deviation, "volatility": has_deviation, "tier": ladder.tiers}
    applies |= {"points": False, "gain": False}
    if season:
        applies |= {season.ranked_by: True, "tier": False}
    readers = _readers(timezone.get_current_timezone())
    columns = {name: read for name, read in readers.items() if applies.get(name, True)}
    rows = ([read(row) for read in columns.values()] for row in rows_of(leaderboard))
    return Export("Leaderboard", list(columns), rows)


def honours_export(ladder: Ladder) -> Export:
    def rows() -> Iterator[list[Cell]]:
        honours = HonourList.of_ladder(ladder)
        for line in honours[: len(honours)]:
            yield [line.kind, line.contest.name, str(line.day), line.place, str(line.player)]

    return Export("Honours", ["kind", "name", "last_day", "place", "player"], rows())


def tournament_export(table: Table) -> Export:
    points = ["points", "bonus"] if table.has_bonuses else ["points"]

    def cells(row: TableRow) -> list[Cell]:
        figures = [getattr(row, name) for name in RECORD + RATINGS]
        status = "withdrawn" if row.is_withdrawn else None
        earned = [getattr(row, name) for name in points]
        return [row.place, str(row.entrant), *earned, *row.tie_breaks.values(), *figures, status]

    tie_breaks = [tie_break.key for tie_break in table.tie_breaks]
    columns = ["place", "player", *points, *tie_breaks, *RECORD, *RATINGS, "status"]
    return Export("Table", columns, map(cells, table))


def event_export(event: Tournament) -> Export:
    """The tables of its parts, one below the other."""
    parts = event.parts.select_related("ladder").in_order_of_parts()
    tables = [(part.stored_label, tournament_export(Table(part))) for part in parts]
    columns = list(dict.fromkeys(name for _label, table in tables for name in table.columns))
    rows = (
        [label, *map(dict(zip(table.columns, row, strict=True)).get, columns)]
        for label, table in tables
        for row in table.rows
    )
    return Export("Tables", ["division", *columns], rows)
