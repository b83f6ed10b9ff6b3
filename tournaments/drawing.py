"""Storing boards and byes, within `write_lock`. Nothing here checks or logs."""

from collections.abc import Collection
from itertools import count

from django.db.models import Max

from ladder.models import Game
from tournaments.formats.base import Draw
from tournaments.models import MOST_ROUNDS, Board, Bye, FurtherSeat, Tournament
from tournaments.rounds import Schedule


def newest_game_id() -> int:
    """For a new board's `drawn_after`."""
    newest: int = Game.including_unpublished.aggregate(pk=Max("pk", default=0))["pk"]
    return newest


def store_draw(
    tournament: Tournament, number: int, draw: Draw, excused: Collection[int] = ()
) -> None:
    taken = set(tournament.boards.filter(round=number).values_list("number", flat=True))
    free = (board for board in count(1) if board not in taken)
    newest = newest_game_id()
    where = {"tournament": tournament, "round": number}
    boards = Board.objects.bulk_create(
        Board(**where, number=board, first_id=one, second_id=other, drawn_after=newest)
        for (one, other, *_further), board in zip(draw.boards, free, strict=False)
    )
    FurtherSeat.objects.bulk_create(
        FurtherSeat(board=board, player_id=pk)
        for board, players in zip(boards, draw.boards, strict=True)
        for pk in filter(None, players[2:])
    )
    Bye.objects.bulk_create(
        (
            Bye(**where, player_id=pk, points=points, is_excused=pk in excused)
            for pk, points in draw.byes.items()
        ),
        ignore_conflicts=True,  # A bye that was given ahead stands.
    )


def draw_rounds(schedule: Schedule, *, to_end: bool) -> int:
    """Pairs the next round, or as many as the format can. Returns the number of the last."""
    tournament = schedule.tournament
    numbers = range(schedule.next_number, (tournament.rounds or MOST_ROUNDS) + 1)
    last = schedule.next_number - 1
    for last, draw in zip(numbers, tournament.rules.draws(schedule, to_end), strict=False):
        store_draw(tournament, last, draw)
    return last


def clear_rounds(tournament: Tournament, first: int) -> None:
    """Takes back the pairings from that round on. Whoever was excused stays so."""
    tournament.boards.filter(round__gte=first).delete()
    tournament.byes.filter(round__gte=first, is_excused=False).delete()


def fit_in(tournament: Tournament, latecomers: Collection[int]) -> list[int]:
    """Gives latecomers their games within the rounds that are paired, and not after them all.

    Returns the numbers of the rounds that have changed.
    """
    schedule = Schedule(tournament)
    if not (open_round := schedule.open_round) or len(schedule.playing) < 2:
        return []
    # The open round may be at the tables already, so its boards stay, like those of any with games.
    begun = [round.number for round in schedule.rounds if round.games or round.voided]
    kept, last = max([open_round.number, *begun]), schedule.next_number - 1
    if last > (tournament.rounds or last) or not tournament.rules.can_pair_ahead(schedule):
        kept = last
    clear_rounds(tournament, kept + 1)
    changed = _pair_with_the_resting(Schedule(tournament), latecomers)
    drawn = kept
    while drawn < last and not tournament.rules.obstacle(schedule := Schedule(tournament)):
        drawn = draw_rounds(schedule, to_end=True)
    return [*changed, *range(kept + 1, max(drawn, last) + 1)]


def _pair_with_the_resting(schedule: Schedule, latecomers: Collection[int]) -> list[int]:
    tournament, changed = schedule.tournament, []
    entrants = {entrant.id: entrant for entrant in schedule.entrants()}
    for round in (round for round in schedule.rounds if round.waiting):
        paired = {pk for _board, *players in round.without_result for pk in players}
        free = [
            pk for pk in latecomers if not (pk in paired or schedule.is_settled(round.number, pk))
        ]
        for bye in schedule.byes(round.number):
            if bye.is_excused or bye.player_id not in schedule.playing:
                continue
            resting = entrants[bye.player_id]
            if late := next((entrants[pk] for pk in free if not resting.met[pk]), None):
                one, other = sorted([late, resting], key=lambda entrant: entrant.balance)
                draw = Draw([(one.id, other.id)], {})
                draw.note_on([one, other])
                bye.delete()
                store_draw(tournament, round.number, draw)
                free.remove(late.id)
                changed.append(round.number)
    return changed
