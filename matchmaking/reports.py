"""A player's word on how a match ended. `desk.reports` has the steps that make it a game."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Conflict, Refusal
from core.stock_phrases import stock_phrase
from core.words import sides_in_words
from ladder.actions.games import check_game, check_open
from ladder.kinds.drafts import GameDraft
from ladder.models import Actor
from matchmaking.events import (
    CalledOff,
    Disputed,
    Reported,
    State,
    Withdrawn,
    advance,
)
from matchmaking.matches import check_can_answer, latest_match
from matchmaking.models import Match, Report
from players.models import Player

TIME_TO_OBJECT = timedelta(hours=48)
NO_REASON = stock_phrase("No reason given.")


def check_result(match: Match, draft: GameDraft) -> None:
    check_open(match.ladder)
    if match.is_queued_group and not any(seat.side for seat in draft.seats):
        sides = {player.pk: side for player, side in match.sides}
        for seat in draft.seats:
            seat.side = sides.get(seat.player_id, 0)
    check_game(match.ladder, draft)
    # Who sat at any other group's table is part of the report, and so can be corrected.
    if match.is_queued_group:
        _check_teams(match, draft)
    if not match.is_group and {seat.player_id for seat in draft.seats} != match.player_ids:
        message = _("This game is between %(one)s and %(other)s.")
        raise Refusal(message % {"one": match.player1, "other": match.player2}, "seats")
    if match.agreed_at and draft.played_at < match.agreed_at.replace(microsecond=0):
        message = _("The game cannot be dated before it was arranged, at %s.")
        agreed_at = timezone.localtime(match.agreed_at)
        raise Refusal(message % f"{agreed_at:%Y-%m-%d %H:%M:%S}", "played_at")


def _check_teams(match: Match, draft: GameDraft) -> None:
    if not match.is_seated_like(draft):
        teams = sides_in_words(match.teams, "; ")
        raise Refusal(_("The sides of this game are: %s.") % teams, "seats")


def check_report(report: Report, *, despite_scores: bool) -> None:
    check_result(report.match, report.as_draft())
    if report.reporter not in report.match.players:
        raise Refusal(_("You can report only a game that you played in. Add yourself."))
    if not despite_scores:
        check_scores(report)


def check_scores(report: Report) -> None:
    """Such a result can be right, as after a loss on time, but is more often a slip."""
    if report.match.ladder.kind.goes_against_scores(report.as_draft()):
        raise Refusal(
            _("The result does not go with the scores. Change it, or keep it."), "outcome"
        )


def may_report(match: Match, player: Player) -> bool:
    side = match.side_of(player)
    if match.is_on_board:
        return False  # That is for `desk.board_reports`, which knows who sits there now.
    if match.state == State.CALLED_OFF:
        return match.due_at is not None and match.called_off_by != side
    return match.state == State.AGREED or (
        match.state == State.REPORTED and match.report.reporter == player
    )


def file_report(report: Report, *, despite_scores: bool = False, by: Actor = None) -> Match:
    """Puts a result to the opponent. It replaces the same player's earlier report."""
    with write_lock():
        match = latest_match(report.match, State.AGREED, State.REPORTED, State.CALLED_OFF)
        if not may_report(match, report.reporter):
            first = match.player1 if match.is_group else match.opponent_of(report.reporter)
            raise Conflict(_("%s has answered first.") % first)
        check_report(report, despite_scores=despite_scores)
        if match.is_group:
            match.player1 = report.reporter
        if match.has_reported_lineup:
            check_can_answer(report.match.opponents_of(report.reporter), by)
            match.store_lineup(report.match.lineup)
            match.is_rated &= not any(player.is_ai for player in match.players)
        Report.objects.filter(match=match).delete()
        report.save()
        return advance(match, Reported, by or report.reporter.account, report.reporter)


def withdraw_report(match: Match, player: Player, report_id: int, by: Actor = None) -> None:
    """A game that was arranged is to be played again, and either player can report it."""
    with write_lock():
        match = latest_match(match, State.REPORTED)
        if match.report.reporter != player:
            raise Conflict(_("%s has reported a result.") % match.report.reporter)
        if match.report.pk != report_id:
            raise Conflict(_("You have changed the report since. Check it again."))
        match.report.delete()
        if match.agreed_at:
            match.called_off_by = 0
            advance(match, Withdrawn, by or player.account, player)
        else:
            match.called_off_by = match.side_of(player)
            advance(match, CalledOff, by or player.account, player)


def confirms_itself(match: Match) -> bool:
    """Silence is consent only from somebody who had agreed to play, and has seen the report."""
    return bool(match.agreed_at and match.report.seen_at) and not match.is_group


def note_seen(match: Match, player: Player) -> None:
    """Starts the time to object, when the opponent is first shown this report."""
    report = match.report
    if report.seen_at or not match.awaits(player):
        return
    with write_lock():
        report.seen_at = timezone.now()
        is_news = Report.objects.filter(pk=report.pk, seen_at=None).update(seen_at=report.seen_at)
        if is_news and confirms_itself(match):
            match.due_at = report.seen_at + TIME_TO_OBJECT
            Match.objects.filter(pk=match.pk, state=State.REPORTED).update(due_at=match.due_at)


def dispute(match: Match, player: Player, report_id: int, objection: str, by: Actor = None) -> None:
    objection = objection or NO_REASON
    with write_lock():
        match = latest_match(match, State.REPORTED, State.REFERRED)
        report = report_to(match, player, report_id)
        report.objection = objection
        report.save(update_fields=["objection"])
        match.seats.filter(player=player).update(objection=objection)
        advance(match, Disputed, by or player.account, player)


def report_to(match: Match, player: Player, report_id: int) -> Report:
    """The report, provided that it is the very one that this player was shown."""
    if match.report.reporter == player:
        raise Refusal(_("Only %s can answer your report.") % match.company_of(player))
    if match.report.pk != report_id:
        raise Conflict(_("%s has changed the report. Check it again.") % match.report.reporter)
    return match.report


def check_may_confirm(report: Report, player: Player) -> None:
    if player not in report.match.opponents_of(report.reporter):
        raise Refusal(_("A player of another side has to confirm this."))
    if player not in report.confirmers:
        raise Conflict(_("Another player has disputed this, so the organisers will decide."))
