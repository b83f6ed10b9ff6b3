"""The steps of a match that can end in a game, and so go through `submit_game`."""

from contextlib import suppress
from dataclasses import replace

from core.locks import write_lock
from core.refusals import Refusal
from desk.games import LikelyDuplicate, board_for, submit_game
from ladder.models import Actor, Game
from matchmaking.events import Expired, State, Unanswered, advance
from matchmaking.matches import (
    can_answer,
    check_ladder,
    check_may_approach,
    check_present,
    latest_match,
)
from matchmaking.models import Match, Report
from matchmaking.reports import check_result, check_scores, confirms_itself, file_report, report_to
from matchmaking.rulings import check_may_rule
from matchmaking.settling import games_like
from players.models import Player


def send_played_game(
    report: Report, *, is_another: bool = False, despite_scores: bool = False
) -> Match:
    """Invitation and result in one step, from side 1 of a match that is not yet saved.

    It goes to a game that the two have arranged, if one fits. `is_another` answers the question
    whether it is one of their other games.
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
        check_result(match, report.as_draft())
        if not despite_scores:
            check_scores(report)
        theirs = _open_matches(match)
        arranged = next((each for each in theirs if _waits_for(each, report)), None)
        if not is_another:
            _ask_if_known(report, [each for each in theirs if each != arranged])
        if arranged:
            return file_report(report.moved_to(arranged), despite_scores=True)
        match.state = State.AGREED
        match.save()
        if is_unanswerable:
            submit_game(match.ladder, report.as_draft(), by=sender.account, match=match)
        else:
            file_report(report, despite_scores=True)
    return match


def _open_matches(sent: Match) -> list[Match]:
    theirs = sent.ladder.matches.between(*sent.players).in_full().order_by("pk")
    for match in theirs.due():
        brought_up_to_date(match)
    return list(theirs.could_end_in_a_game() | theirs.filter(state=State.INVITED))


def _ask_if_known(report: Report, matches: list[Match]) -> None:
    draft = replace(report.as_draft(), unrated=report.match.unrated)
    if (games := games_like(report.match.ladder.games.all(), draft)) or matches:
        raise LikelyDuplicate(games, matches)


def _waits_for(match: Match, report: Report) -> bool:
    sent, draft = report.match, report.as_draft()
    return (
        match.state == State.AGREED
        and match.is_rated == sent.is_rated
        and match.was_agreed_by(report.played_at)
        and board_for(match, draft) == board_for(sent, draft)
    )


def confirm(match: Match, player: Player, report_id: int, apart_from: str = "") -> Game:
    """`apart_from` is the match's `doubts_key`, from somebody who says that it is another game."""
    with write_lock():
        report = report_to(latest_match(match, State.REPORTED, State.REFERRED), player, report_id)
        return _record(report, player.account, apart_from)


def rule_on(
    ruling: Report, *, by: Actor, apart_from: str = "", despite_scores: bool = False
) -> Game:
    """Records an organiser's version of a reported game."""
    with write_lock():
        check_may_rule(by, latest_match(ruling.match, State.REPORTED, State.REFERRED))
        if not despite_scores:
            check_scores(ruling)
        return _record(ruling, by, apart_from)


def _record(report: Report, by: Actor, apart_from: str) -> Game:
    match = report.match
    is_another = apart_from == match.doubts_key
    return submit_game(match.ladder, report.as_draft(), by=by, match=match, is_another=is_another)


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
            with suppress(Refusal):  # Such as an archived ladder, or a lookalike.
                submit_game(match.ladder, match.report.as_draft(), by=None, match=match)
                return
        advance(match, Unanswered, None)
