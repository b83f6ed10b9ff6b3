from datetime import date

from players.enrolment import find_or_create_name
from tests.builders import duel
from tournaments.round_writes import record_round
from tournaments.rounds import Schedule
from tournaments.tables import Table
from tournaments.writes import create_tournament, enter


def make_tournament(ladder, name="Winter Open", entrants=(), starts_on=date(2024, 1, 1), **details):
    tournament = create_tournament(ladder, name, starts_on, by=None, **details)
    enter(tournament, [find_or_create_name(name).player for name in entrants], by=None)
    return tournament


def rows(tournament):
    return {str(row.player): row for row in Table(tournament)}


def standings(tournament):
    return [(row.place, name, row.points) for name, row in rows(tournament).items()]


def tie_breaks(row):
    return {tie_break.key: value for tie_break, value in row.tie_breaks.items()}


def formset(*filled, **fields):
    """What a browser sends for a form of rows."""
    data = {"row-TOTAL_FORMS": len(filled), "row-INITIAL_FORMS": 0, **fields}
    for number, row in enumerate(filled):
        data |= {f"row-{number}-{name}": value for name, value in row.items()}
    return data


def boards(tournament, number):
    return [str(pairing) for pairing in tournament.pairings.filter(round=number)]


def finish_round(tournament, number):
    """Whoever moves first wins."""
    waiting = Schedule(tournament).waiting_pairings(number)
    drafts = [duel(str(pairing.first), str(pairing.second), first=1) for pairing in waiting]
    return record_round(tournament, number, drafts, by=None)
