"""Where everyone finished. Honours know a tournament only by this."""

from tournaments.models import Tournament
from tournaments.rounds import Schedule


def final_places(tournament: Tournament) -> dict[int, int]:
    """By player id, for those who had a game. It is empty until the tournament is finished."""
    schedule = Schedule(tournament)
    if not schedule.is_finished:
        return {}
    return {row.player.pk: row.place for row in schedule.table if row.played}
