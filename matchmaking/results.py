"""From a player's word to a game in the record."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from ladder.models import Actor, Change, Game, Seat
from ladder.systems.drafts import GameDraft
from ladder.transactions import writing
from ladder.writes.games import DUPLICATE_WINDOW, check_game, check_open, record_game
from matchmaking.matches import (
    TIME_TO_ANSWER,
    can_answer,
    check_ladder,
    check_may_approach,
    check_present,
    latest,
)
from matchmaking.models import Match, Report
from players.models import Player
from players.refusals import Conflict, Refusal

State = Match.State

TIME_TO_OBJECT = timedelta(hours=48)
UNSETTLED = (State.AGREED, State.REPORTED, State.REFERRED)


def settle(match: Match, draft: GameDraft, *, by: Actor) -> Game:
    """Records the result at once, on the word of a trusted caller such as a key or an organiser.

    The draft seats the two players in either order. Whether it is rated follows from the match.
    """
    with writing():
        match = latest(match, *UNSETTLED)
        _check_result(match, draft)
        if not match.is_rated:
            is_local = match.origin == Match.Origin.LOCAL
            draft = replace(draft, unrated="local" if is_local else "marked")
        match.game = game = record_game(match.ladder, draft, by=by)
        match.move_to(State.FINISHED)
    return game


def _check_result(match: Match, draft: GameDraft) -> None:
    check_open(match.ladder)
    check_game(match.ladder, draft)
    if {seat.player_id for seat in draft.seats} != {match.player1_id, match.player2_id}:
        message = _("This game is between %(one)s and %(other)s.")
        raise Refusal(message % {"one": match.player1, "other": match.player2}, "seats")
    if match.agreed_at and draft.played_at < match.agreed_at.replace(microsecond=0):
        message = _("The game cannot be dated before it was arranged, at %s.")
        agreed_at = timezone.localtime(match.agreed_at)
        raise Refusal(message % f"{agreed_at:%Y-%m-%d %H:%M:%S}", "played_at")


def may_report(match: Match, player: Player) -> bool:
    side = match.side_of(player)
    if match.state == State.CALLED_OFF:
        return match.due_at is not None and match.called_off_by != side
    return match.state == State.AGREED or (
        match.state == State.REPORTED and match.report.side == side
    )


def file_report(report: Report) -> Match:
    """Puts a result to the opponent. It replaces the same player's earlier report."""
    with writing():
        match = latest(report.match, State.AGREED, State.REPORTED, State.CALLED_OFF)
        if not may_report(match, report.reporter):
            raise Conflict(_("%s has answered first.") % match.opponent_of(report.reporter))
        _check_result(match, report.as_draft())
        Report.objects.filter(match=match).delete()
        report.save()
        match.move_to(State.REPORTED, TIME_TO_ANSWER)
    return match


def send_played_game(report: Report) -> Match:
    """Invitation and result in one step, from side 1 of a match that is not yet saved.

    An unrated game counts at once if the opponent is an AI or has no account to answer with.
    """
    match = report.match
    sender, opponent = match.players
    with writing():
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
            settle(match, report.as_draft(), by=sender.account)
        else:
            file_report(report)
            _check_not_crossing(report)
    return match


def _check_not_crossing(report: Report) -> None:
    """Both players may reach for their phones, and the game must not be confirmed twice."""
    sender, opponent = report.match.players
    theirs = report.match.ladder.matches.between(sender, opponent).filter(
        state=State.REPORTED, report__played_at__range=_around(report.played_at)
    )
    if any(match.awaits(sender) for match in theirs.in_full()):
        message = _("%s has reported a game at about this time. Answer that on your page first.")
        raise Conflict(message % opponent)


def confirms_itself(match: Match) -> bool:
    """Silence is consent only from somebody who had agreed to play, and has seen the report."""
    return bool(match.agreed_at and match.report.seen_at)


def note_seen(match: Match, player: Player) -> None:
    """Starts the time to object, when the opponent is first shown this report."""
    report = match.report
    if report.seen_at or not match.awaits(player):
        return
    with writing():
        report.seen_at = timezone.now()
        is_news = Report.objects.filter(pk=report.pk, seen_at=None).update(seen_at=report.seen_at)
        if is_news and confirms_itself(match):
            match.due_at = report.seen_at + TIME_TO_OBJECT
            Match.objects.filter(pk=match.pk, state=State.REPORTED).update(due_at=match.due_at)


def confirm(match: Match, player: Player, report_id: int) -> Game:
    with writing():
        report = _report_to(latest(match, State.REPORTED, State.REFERRED), player, report_id)
        return settle(match, report.as_draft(), by=player.account)


def dispute(match: Match, player: Player, report_id: int, objection: str) -> None:
    with writing():
        match = latest(match, State.REPORTED, State.REFERRED)
        report = _report_to(match, player, report_id)
        report.objection = objection
        report.save(update_fields=["objection"])
        match.move_to(State.REFERRED)


def _report_to(match: Match, player: Player, report_id: int) -> Report:
    """The report, provided that it is the very one that this player was shown."""
    if match.report.side == match.side_of(player):
        raise Refusal(_("Only %s can answer your report.") % match.opponent_of(player))
    if match.report.pk != report_id:
        raise Conflict(_("%s has changed the report. Check it again.") % match.report.reporter)
    return match.report


def dismiss(match: Match) -> None:
    """An organiser's ruling that no game is to be recorded."""
    with writing():
        latest(match, State.REFERRED).move_to(State.DISMISSED)


def brought_up_to_date(match: Match) -> Match:
    """Applies what has happened without the players: a result entered elsewhere, or a deadline."""
    if not (_is_due(match) or _game_entered_elsewhere(match)):
        return match
    with writing():
        match = Match.objects.in_full().get(pk=match.pk)
        if game := _game_entered_elsewhere(match):
            match.game = game
            match.move_to(State.FINISHED)
        elif _is_due(match):
            _lapse(match)
        return Match.objects.in_full().get(pk=match.pk)


def _is_due(match: Match) -> bool:
    return match.due_at is not None and match.due_at <= timezone.now()


def _game_entered_elsewhere(match: Match) -> Game | None:
    """A game server or an organiser may record the same game like any other."""
    if match.agreed_at is None or match.state not in UNSETTLED:
        return None
    games = match.ladder.games.counted().filter(
        played_at__gte=match.agreed_at.replace(second=0, microsecond=0), event=None, match=None
    )
    if match.state != State.AGREED:
        games = games.filter(played_at__range=_around(match.report.played_at))
    elif match.origin != Match.Origin.QUEUE:
        return None  # An invitation stands for days, in which the two may play other games.
    # As subqueries, these leave the database to start from the few recent games.
    game = OuterRef("pk")
    return (
        games.filter(
            *(Exists(Seat.objects.filter(game=game, player=player)) for player in match.players),
            ~Exists(Change.objects.filter(game=game, made_at__lte=match.agreed_at)),
        )
        .oldest_first()
        .first()
    )


def _around(moment: datetime) -> tuple[datetime, datetime]:
    return moment - DUPLICATE_WINDOW, moment + DUPLICATE_WINDOW


def _lapse(match: Match) -> None:
    if match.state == State.CALLED_OFF:
        match.move_to(State.CALLED_OFF)
    elif match.state != State.REPORTED or not match.agreed_at:
        match.move_to(State.EXPIRED)
    else:
        if confirms_itself(match):
            with suppress(Refusal):  # Such as an archived ladder, which organisers can reopen.
                settle(match, match.report.as_draft(), by=None)
                return
        match.move_to(State.REFERRED)
