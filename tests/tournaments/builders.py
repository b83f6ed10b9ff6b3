from datetime import date

from desk.games import submit_round
from tests.builders import duel, find_or_create_name
from tournaments.actions import create_tournament, enter
from tournaments.rounds import Schedule
from tournaments.tables import Table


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
    return [str(pairing) for pairing in tournament.boards.filter(round=number)]


def finish_round(tournament, number):
    """Whoever moves first wins."""
    waiting = Schedule(tournament).waiting_boards(number)
    drafts = [duel(str(pairing.first), str(pairing.second), first=1) for pairing in waiting]
    return submit_round(tournament, number, drafts, by=None)
