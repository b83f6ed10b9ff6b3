from datetime import date

from players.enrolment import find_or_create_name
from tournaments.tables import table_of
from tournaments.writes import create_tournament, enter


def make_tournament(ladder, name="Winter Open", entrants=(), starts_on=date(2024, 1, 1), **details):
    tournament = create_tournament(ladder, name, starts_on, by=None, **details)
    enter(tournament, [find_or_create_name(name).player for name in entrants], by=None)
    return tournament


def rows(tournament):
    return {str(row.player): row for row in table_of(tournament)}


def standings(tournament):
    return [(row.place, name, row.points) for name, row in rows(tournament).items()]


def tie_breaks(row):
    return {tie_break.key: value for tie_break, value in row.tie_breaks.items()}
