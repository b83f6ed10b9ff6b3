"""Finding the board of a game that does not name its round, or not even its tournament."""

from collections.abc import Iterable, Sequence

from django.utils import timezone

from core.bulk import id_list
from ladder.kinds.drafts import GameDraft
from ladder.models import Game, Ladder
from tournaments.editions import LONGEST_BREAK
from tournaments.leagues.routing import place_in_parts
from tournaments.models import Board, BoardQuerySet, Bye, Tournament
from tournaments.night.evenings import evening_at
from tournaments.rounds import Schedule
from tournaments.teams.drafts import entrants_in


def place_on_boards(drafts: Sequence[GameDraft]) -> None:
    """Gives a round to each game in a tournament that has none, if only one waiting board fits."""
    if not any(draft.tournament_id for draft in drafts):
        return
    place_in_parts(drafts)
    named = {draft.tournament_id for draft in drafts if draft.round is None}
    boards = Board.objects.filter(tournament__in=id_list(filter(None, named)), is_knockout=False)
    paired = set(boards.values_list("tournament", flat=True))
    for tournament in Tournament.objects.filter(pk__in=paired).select_related("ladder"):
        if not tournament.ladder.kind.two_player:
            _place_several(tournament, [d for d in drafts if d.tournament_id == tournament.pk])
            paired.remove(tournament.pk)
    drafts = (
        [d for d in drafts if d.tournament_id in paired and len(d.seats) == 2] if paired else []
    )
    taken = {_meeting(draft, draft.round) for draft in drafts}
    for draft in drafts:
        if draft.round is None:
            boards = _without_result(Board.objects.filter(tournament=draft.tournament_id), draft)
            rounds = [board.round for board in _not_voided(boards) or boards]
            free = [number for number in rounds if _meeting(draft, number) not in taken]
            if len(free) == 1:
                draft.round = free[0]
                taken.add(_meeting(draft, draft.round))


def _place_several(tournament: Tournament, drafts: Iterable[GameDraft]) -> None:
    """Gives each game without a round that of the first waiting board that fits it best.

    A table is still itself with a stand-in or an absentee, so long as most of it is there.
    """
    schedule = Schedule(tournament)
    free = [(r.number, set(row[1:])) for r in schedule.rounds for row in r.waiting]
    for draft in sorted(drafts, key=lambda draft: draft.round is None):
        playing = entrants_in(draft, schedule.table.captains)
        fitting = [
            (number, seated)
            for number, seated in free
            if draft.round in (None, number) and 2 * len(playing & seated) > len(seated)
        ]
        if best := min(fitting, key=lambda board: len(board[1] ^ playing), default=None):
            draft.round = best[0]
            free.remove(best)


def board_awaiting(ladder: Ladder, draft: GameDraft) -> Board | None:
    """Players' own reports name no tournament, and so mean the first board that waits for them."""
    day = timezone.localdate(draft.played_at)
    under_way = ladder.tournaments.filter(starts_on__lte=day, ends_on__gte=day - LONGEST_BREAK)
    drawn = Board.objects.filter(tournament__in=under_way.values("pk"))
    boards = _not_voided(_without_result(drawn, draft)).select_related("tournament__parent")
    in_order = boards.order_by("-tournament__starts_on", "round")
    return next((each for each in in_order if not _had_ended(each.tournament, draft)), None)


def _had_ended(tournament: Tournament, draft: GameDraft) -> bool:
    """Play may outlast the last day, except at a night, or where that day decides the places."""
    if tournament.rules.is_casual:
        return tournament.starts_on < evening_at(draft.played_at)
    is_late = tournament.ends_on < timezone.localdate(draft.played_at)
    return is_late and tournament.ends_with_its_days


def _meeting(draft: GameDraft, number: int | None) -> tuple[object, ...]:
    return draft.tournament_id, number, frozenset(seat.player_id for seat in draft.seats)


def _not_voided(boards: BoardQuerySet) -> BoardQuerySet:
    return boards.exclude(pk__in=boards.voided().values("pk"))


def _without_result(boards: BoardQuerySet, draft: GameDraft) -> BoardQuerySet:
    """In plain steps: as subqueries under an OR, PostgreSQL may read every game of the site."""
    players = [seat.player_id for seat in draft.seats]
    theirs = list(boards.filter(first__in=players, second__in=players))
    tournaments = {board.tournament_id for board in theirs if not board.is_knockout}
    games = Game.objects.counted().filter(tournament__in=tournaments, seats__player__in=players)
    byes = Bye.objects.filter(tournament__in=tournaments, player__in=players)
    settled = {*games.values_list("tournament", "round"), *byes.values_list("tournament", "round")}

    def is_waiting(board: Board) -> bool:
        if board.is_knockout:
            return board.game_id is None
        return (board.tournament_id, board.round) not in settled

    return Board.objects.filter(pk__in=[board.pk for board in theirs if is_waiting(board)])
