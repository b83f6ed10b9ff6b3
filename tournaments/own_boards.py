"""A player's own tournaments, and the boards that wait for them there."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from ladder.models import Seat
from players.models import Player
from tournaments.editions import LONGEST_BREAK
from tournaments.models import Board, Tournament
from tournaments.rounds import Schedule


def tournaments_of(player: Player) -> list[Tournament]:
    """Those that may still have a game for the player. Play often outlasts the last day."""
    today, entered = timezone.localdate(), Tournament.objects.filter(entries__player=player)
    entered = entered.filter(ends_on__gte=today - LONGEST_BREAK, ladder__is_archived=False)
    entered = entered.competitive() | entered.filter(ends_on__gte=today - timedelta(days=1))
    has_board = Exists(Board.objects.unplayed_by(player).filter(tournament=OuterRef("pk")))
    entered = entered.filter(Q(ends_on__gte=today) | has_board)
    return list(entered.select_related("ladder").order_by("starts_on", "pk"))


def boards_of(schedule: Schedule, player: Player) -> list[Board]:
    """The player's boards without a result, the earliest first."""
    waiting = {(round.number, row[0]) for round in schedule.rounds for row in round.waiting}
    boards = schedule.tournament.boards.seating(player).select_related("first", "second")
    return [board for board in boards if (board.round, board.number) in waiting]


def _unordered(sides: Iterable[Iterable[Player]]) -> set[frozenset[Player]]:
    return set(map(frozenset, sides))


def board_seating(schedule: Schedule, number: int, sides: list[list[Player]]) -> Board | None:
    """The board that still waits for these very sides, as one did in that round.

    A new draw may have moved their meeting to another round.
    """
    anybody = sides[0][0]
    own = boards_of(schedule, anybody)
    theirs = [board for board in own if _unordered(board.sides) == _unordered(sides)]
    if unmoved := next((board for board in theirs if board.round == number), None):
        return unmoved
    played = schedule.tournament.games.counted().filter(round=number, seats__player=anybody)
    has_met = Seat.objects.filter(game__in=played, player=sides[1][0]).exists()
    return None if has_met else next(iter(theirs), None)
