"""The steps of a match that can end in a game, and so go through `submit_game`."""

from contextlib import suppress

from core.locks import write_lock
from core.refusals import Refusal
from desk.games import submit_game
from ladder.models import Game
from matchmaking.events import Expired, State, Unanswered, advance
from matchmaking.matches import (
    can_answer,
    check_ladder,
    check_may_approach,
    check_present,
    latest_match,
)
from matchmaking.models import Match, Report
from matchmaking.reports import check_not_crossing, confirms_itself, file_report, report_to
from players.models import Player


def send_played_game(report: Report) -> Match:
    """Invitation and result in one step, from side 1 of a match that is not yet saved.

    An unrated game counts at once if the opponent is an AI or has no account to answer with.
    """
    match = report.match
    sender, opponent = match.players
    with write_lock():
        is_unanswerable = opponent.is_ai or not (can_answer(opponent) or match.is_rated)
        if is_unanswerable:
            check_ladder(match.ladder)
            check_present(opponent)
        else:
            check_may_approach(match.ladder, sender, opponent)
        match.is_rated &= not opponent.is_ai
        match.state = State.AGREED
        match.save()
        if is_unanswerable:
            submit_game(match.ladder, report.as_draft(), by=sender.account, match=match)
        else:
            file_report(report)
            check_not_crossing(report)
    return match


def confirm(match: Match, player: Player, report_id: int) -> Game:
    with write_lock():
        report = report_to(latest_match(match, State.REPORTED, State.REFERRED), player, report_id)
        return submit_game(match.ladder, report.as_draft(), by=player.account, match=match)


def brought_up_to_date(match: Match) -> Match:
    """Applies a deadline that has passed."""
    if not match.is_due:
        return match
    with write_lock():
        if (match := Match.objects.in_full().get(pk=match.pk)).is_due:
            _lapse(match)
        return Match.objects.in_full().get(pk=match.pk)


def _lapse(match: Match) -> None:
    if match.state == State.CALLED_OFF:
        Match.objects.filter(pk=match.pk).update(due_at=None)
    elif match.state != State.REPORTED or not match.agreed_at:
        advance(match, Expired, None)
    else:
        if confirms_itself(match):
            with suppress(Refusal):  # Such as an archived ladder, which organisers can reopen.
                submit_game(match.ladder, match.report.as_draft(), by=None, match=match)
                return
        advance(match, Unanswered, None)
