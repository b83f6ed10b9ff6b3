"""Who is free at a club night depends on reports too, which tournaments know nothing of."""

from core.locks import write_lock
from desk.board_reports import reported_on
from ladder.models import Actor
from tournaments.models import Tournament
from tournaments.night.actions import NextGames, make_games
from tournaments.night.evenings import open_boards
from tournaments.rounds import Schedule


def next_games(night: Tournament, *, by: Actor) -> NextGames:
    """Players whose game is reported are free, whether or not it has been confirmed."""
    with write_lock():
        reported = [board for board in open_boards(Schedule(night)) if reported_on(board)]
        return make_games(night, by=by, finished=reported)
