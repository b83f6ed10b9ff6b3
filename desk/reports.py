"""The steps of a match that can end in a game, and so go through `submit_game`."""

from contextlib import suppress
from dataclasses import replace

from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Conflict, Refusal
from desk.games import LikelyDuplicate, board_for, submit_game, suit_board
from ladder.models import Actor, ApiKey, Game
from matchmaking.events import Expired, State, Unanswered, advance
from matchmaking.matches import (
    can_answer,
    check_may_approach,
    check_present,
    check_takes_reports,
    latest_match,
)
from matchmaking.models import Match, Report
from matchmaking.reports import (
    check_may_confirm,
    check_report,
    check_scores,
    confirms_itself,
    file_report,
    report_to,
)
from matchmaking.rulings import check_may_rule
from matchmaking.settling import games_like, matches_like
from players.models import Player


def send_played_game(
    report: Report, *, is_another: bool = False, despite_scores: bool = False, by: Actor = None
) -> Match:
    """Invitation and result in one step, from side 1 of a match that is not yet saved.

    It goes to a game that the two have arranged, if one fits. `is_another` answers the question
    whether it is one of their other games.
    An unrated game counts at once if no opponent has an account to answer with, as an AI has not.
    """
    match = report.match
    sender = match.player1
    with write_lock():
        check_takes_reports(match.ladder)
        if match.is_group:  # Until it has passed, there is no saying who the opponents are.
            check_report(report, despite_scores=True)
        match.is_rated &= not any(player.is_ai for player in match.players)
        people = [each for each in match.opponents_of(sender) if not each.is_ai]
        is_unanswerable = not (match.is_rated or any(can_answer(each, by) for each in people))
        if is_unanswerable:
            for player in match.players:
                check_present(player)
        else:
            check_may_approach(match, by)
        check_report(report, despite_scores=despite_scores)
        suit_board(report)
        theirs = _open_matches(match)
        arranged = next((each for each in theirs if _waits_for(each, report)), None)
        if not is_another:
            _ask_if_known(report, [each for each in theirs if each != arranged])
        if arranged:
            return file_report(report.moved_to(arranged), despite_scores=True, by=by)
        match.state = State.AGREED
        match.save()
        if is_unanswerable:
            match.store_lineup(match.lineup)
            submit_game(match.ladder, report.as_draft(), by=by or sender.account, match=match)
        else:
            file_report(report, despite_scores=True, by=by)
    return match


def change_report(
    report: Report,
    player: Player,
    *,
    is_another: bool = False,
    despite_scores: bool = False,
    by: Actor = None,
) -> Match:
    """`file_report`, for a group's match too, which other players or times can make a known one."""
    with write_lock():
        match = report.match
        if player != report.reporter:
            raise Conflict(_("%s has reported a result.") % report.reporter)
        if match.has_reported_lineup and not is_another:
            before = latest_match(match, State.REPORTED)
            check_report(report, despite_scores=despite_scores)
            if (before.player_ids, before.report.played_at) != (match.player_ids, report.played_at):
                _ask_if_known(report, [each for each in _open_matches(match) if each != match])
        suit_board(report)
        return file_report(report, despite_scores=despite_scores, by=by)


def _open_matches(sent: Match) -> list[Match]:
    if sent.is_group:
        return matches_like(sent.ladder, sent.report.as_draft())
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
        and not match.is_group
        and match.is_rated == sent.is_rated
        and match.was_agreed_by(report.played_at)
        and board_for(match, draft) == board_for(sent, draft)
    )


def has_lost_its_board(match: Match) -> bool:
    """Whether its board was seated anew, or settled otherwise, while the report waited."""
    report = match.open_report
    return bool(match.is_on_board and report and not board_for(match, report.as_draft()))


def confirm(
    match: Match, player: Player, report_id: int, apart_from: str = "", by: Actor = None
) -> Game:
    """`apart_from` is the match's `lookalikes_key`, which says that this is another game."""
    with write_lock():
        report = report_to(latest_match(match, State.REPORTED, State.REFERRED), player, report_id)
        check_may_confirm(report, player)
        if has_lost_its_board(report.match):
            raise Conflict(_("This board has changed, so the organisers will decide."))
        if report.match.state == State.REFERRED and isinstance(by, ApiKey):
            # Giving in is no ruling, but a key's maker must not win their own dispute by it.
            if by.created_by != player.account:
                check_may_rule(by, match)
            Match.objects.filter(pk=match.pk).update(state=State.REPORTED)
        return _record(report, by or player.account, apart_from)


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
    is_another = apart_from == match.lookalikes_key
    return submit_game(match.ladder, report.as_draft(), by=by, match=match, is_another=is_another)


def brought_up_to_date(match: Match) -> Match:
    """Applies a deadline that has passed, or the loss of a board."""
    if not _has_run_out(match):
        return match
    with write_lock():
        if _has_run_out(match := Match.objects.in_full().get(pk=match.pk)):
            _lapse(match)
        return Match.objects.in_full().get(pk=match.pk)


def _has_run_out(match: Match) -> bool:
    return match.is_due or (match.state == State.REPORTED and has_lost_its_board(match))


def _lapse(match: Match) -> None:
    if match.state == State.CALLED_OFF:
        Match.objects.filter(pk=match.pk).update(due_at=None)
    elif match.is_on_board:
        advance(match, Unanswered, None)
    elif match.state != State.REPORTED or not (match.agreed_at or match.is_group):
        advance(match, Expired, None)
    else:
        if confirms_itself(match):
            with suppress(Refusal):  # Such as an archived ladder, or a lookalike.
                submit_game(match.ladder, match.report.as_draft(), by=None, match=match)
                return
        advance(match, Unanswered, None)
