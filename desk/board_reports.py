"""Players report their boards. A report is a match's, which names its tournament and round."""

from dataclasses import replace

from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Conflict, Refusal
from desk.games import board_for, submit_game, suit_board
from desk.reports import confirm
from ladder.kinds.base import Kind
from ladder.kinds.drafts import GameDraft
from ladder.models import Actor, Game
from matchmaking.events import Reported, Unanswered, advance
from matchmaking.matches import can_answer
from matchmaking.models import Match, Report, ReportedSeat
from matchmaking.reports import check_report, check_scores
from matchmaking.settling import games_like
from players.models import Player
from tournaments.models import Board, Tournament
from tournaments.own_boards import boards_of
from tournaments.rounds import Schedule


class AlreadyReported(Conflict):
    """Somebody else has told of this board, and their word has to be answered first."""

    def __init__(self, match: Match) -> None:
        told = {"name": match.report.reporter, "result": match.report}
        super().__init__(_("%(name)s has already reported this board: %(result)s.") % told)
        self.match = match


def players_report(kind: Kind) -> bool:
    """Not where players have roles, which the judge deals and enters."""
    return kind.part is None


def board_to_report(tournament: Tournament, player: Player, number: int | None) -> Board:
    """The player's board in that round, or else their earliest.

    Where reports count at once, the opponent's may have settled the board that is meant, and the
    earliest is then one that has not been played.
    """
    if number is None and tournament.trusts_reports:
        raise Refusal(_("Reports count at once here, so give the board’s round."), "round")
    for board in boards_of(Schedule(tournament), player):
        if number in (None, board.round):
            return board
    raise Conflict(_("No such board waits for %s.") % player, "round")


def match_on(board: Board, reporter: Player) -> Match:
    """Not saved, because a board has a match only once it has a report."""
    match = Match(
        ladder=board.tournament.ladder,
        tournament=board.tournament,
        round=board.round,
        origin=Match.Origin.BOARD,
        player1=reporter,
    )
    seats = [(player, side) for side, players in enumerate(board.sides, 1) for player in players]
    if match.is_group:
        match.lineup = [
            ReportedSeat(player=player, side=side, position=position)
            for position, (player, side) in enumerate(seats)
        ]
    else:
        (match.player1,), (match.player2,) = board.sides
    return match


def reported_on(board: Board) -> Match | None:
    """The match whose open report would settle this board, by whichever page it came."""
    players = frozenset(player.pk for side in board.sides for player in side)
    theirs = board.tournament.ladder.matches.of(board.sides[0][0]).reported().in_full()
    for match in theirs.order_by("pk"):
        if match.player_ids == players and board_for(match, match.report.as_draft()) == board:
            return match
    return None


def may_replace(match: Match, player: Player) -> bool:
    return match.is_on_board and match.report.reporter == player and not match.report.objection


def report_board(report: Report, *, by: Actor, despite_scores: bool = False) -> Match:
    """Takes a report on a `match_on`. One that says what an opponent's says confirms that."""
    match, player = report.match, report.reporter
    with write_lock():
        board = _waiting_board(report)
        if not players_report(match.ladder.kind):
            raise Refusal(_("On this ladder, the organisers enter the results."))
        if report.is_forfeit and report.outcome != f"side{report.side}":
            raise Refusal(_("Only the side that came can report a no-show."), "outcome")
        check_report(report, despite_scores=despite_scores)
        suit_board(report)
        if earlier := reported_on(board):
            if not may_replace(earlier, player):
                return _second(earlier, player, report.as_draft(), by)
            earlier.report.delete()
            match.pk, match.created_at = earlier.pk, earlier.created_at
        _file(report, board, by)
        return Match.objects.in_full().get(pk=match.pk)


def record_board(report: Report, *, by: Actor, despite_scores: bool = False) -> Game:
    """An organiser's word on a `match_on`, which counts at once."""
    with write_lock():
        draft = _placed(report, _waiting_board(report))
        if not despite_scores:
            check_scores(report)
        return submit_game(report.match.ladder, draft, by=by)


def _waiting_board(report: Report) -> Board:
    if board := board_for(report.match, report.as_draft()):
        return board
    raise Conflict(_("This board has a result already, or has been seated anew."))


def _placed(report: Report, board: Board) -> GameDraft:
    return replace(report.as_draft(), tournament_id=board.tournament_id, round=board.round)


def _second(match: Match, player: Player, draft: GameDraft, by: Actor) -> Match:
    if not match.report.agrees_with(draft):
        raise AlreadyReported(match)
    if player in match.report.confirmers and not match.counted_lookalikes:
        confirm(match, player, match.report.pk, by=by)
    return Match.objects.in_full().get(pk=match.pk)


def _file(report: Report, board: Board, by: Actor) -> None:
    match, draft = report.match, report.as_draft()
    match.state = Match.State.REPORTED
    match.save()
    match.store_lineup(match.lineup)
    report.save()
    # An organiser may have entered this game without naming its tournament.
    loose = match.ladder.games.filter(tournament=None, pk__gt=board.drawn_after)
    loose = loose.exclude(match__origin=Match.Origin.BOARD)
    match.lookalikes.set([] if report.is_forfeit else games_like(loose, draft))
    advance(match, Reported, by, report.reporter)
    if board.tournament.trusts_reports and not match.counted_lookalikes:
        submit_game(match.ladder, draft, by=by, match=match)
    elif report.is_forfeit or not any(map(can_answer, report.confirmers)):
        advance(match, Unanswered, None)  # No answer is likely, and the next round waits.
