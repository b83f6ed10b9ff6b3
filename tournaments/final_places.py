"""Where everyone finished. Honours know a tournament only by this."""

from tournaments.models import Tournament
from tournaments.rounds import Schedule


def final_places(tournament: Tournament) -> dict[int, int]:
    """By player id, with each member of a fixed team. It is empty until the tournament is over.

    An entrant who never played has no place, except in a bracket, where walkovers can win one.
    """
    if tournament.rules.is_casual:
        return {}
    schedule = Schedule(tournament)
    table = schedule.table
    if not (table.has_started and schedule.is_finished):
        return {}
    seeded = table.bracket.places if table.bracket else {}
    rows = (row for row in table if row.played or row.player.pk in seeded)
    return {player.pk: row.place for row in rows for player in row.players}
