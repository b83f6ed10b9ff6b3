"""A player's word on how a match ended. `desk.reports` has the steps that make it a game."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from core.bulk import id_list
from core.locks import write_lock
from core.refusals import Conflict, Refusal
from ladder.actions.games import DUPLICATE_WINDOW, check_game, check_open
from ladder.kinds.drafts import GameDraft
from ladder.models import Actor, Ladder
from matchmaking.events import Dismissed, Disputed, Reported, Settled, State, advance
from matchmaking.matches import (
    latest_match,
)
from matchmaking.models import Match, Report
from players.models import Player

TIME_TO_OBJECT = timedelta(hours=48)


def check_result(match: Match, draft: GameDraft) -> None:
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
    with write_lock():
        match = latest_match(report.match, State.AGREED, State.REPORTED, State.CALLED_OFF)
        if not may_report(match, report.reporter):
            raise Conflict(_("%s has answered first.") % match.opponent_of(report.reporter))
        check_result(match, report.as_draft())
        Report.objects.filter(match=match).delete()
        report.save()
        return advance(match, Reported, report.reporter.account, report.reporter)


def check_not_crossing(report: Report) -> None:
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
    with write_lock():
        report.seen_at = timezone.now()
        is_news = Report.objects.filter(pk=report.pk, seen_at=None).update(seen_at=report.seen_at)
        if is_news and confirms_itself(match):
            match.due_at = report.seen_at + TIME_TO_OBJECT
            Match.objects.filter(pk=match.pk, state=State.REPORTED).update(due_at=match.due_at)


def dispute(match: Match, player: Player, report_id: int, objection: str) -> None:
    with write_lock():
        match = latest_match(match, State.REPORTED, State.REFERRED)
        report = report_to(match, player, report_id)
        report.objection = objection
        report.save(update_fields=["objection"])
        advance(match, Disputed, player.account, player)


def report_to(match: Match, player: Player, report_id: int) -> Report:
    """The report, provided that it is the very one that this player was shown."""
    if match.report.side == match.side_of(player):
        raise Refusal(_("Only %s can answer your report.") % match.opponent_of(player))
    if match.report.pk != report_id:
        raise Conflict(_("%s has changed the report. Check it again.") % match.report.reporter)
    return match.report


def dismiss(match: Match, by: Actor) -> None:
    """An organiser's ruling that no game is to be recorded."""
    with write_lock():
        advance(latest_match(match, State.REFERRED), Dismissed, by)


def _around(moment: datetime) -> tuple[datetime, datetime]:
    return moment - DUPLICATE_WINDOW, moment + DUPLICATE_WINDOW


def settle_matches(
    ladder: Ladder,
    drafts: Sequence[GameDraft],
    ids: Sequence[int],
    *,
    by: Actor,
    known: Match | None = None,
) -> None:
    """Closes the matches that these new games are the results of, by whichever door they came."""
    if known:
        known.game_id = ids[0]
        advance(known, Settled, by)
        return
    players = id_list({draft.seats[0].player_id for draft in drafts})
    own = ladder.matches.filter(Q(player1__in=players) | Q(player2__in=players))
    waiting = defaultdict(list)
    for match in own.filter(state__in=Match.UNSETTLED).in_full().order_by("pk"):
        waiting[frozenset((match.player1_id, match.player2_id))].append(match)
    for draft, pk in zip(drafts, ids, strict=True) if waiting else ():
        for match in waiting.get(frozenset(seat.player_id for seat in draft.seats), ()):
            if match.is_open and _is_result_of(match, draft):
                match.game_id = pk
                advance(match, Settled, by)
                break


def _is_result_of(match: Match, draft: GameDraft) -> bool:
    if (
        not match.agreed_at
        or draft.tournament_id
        or draft.played_at < match.agreed_at.replace(second=0, microsecond=0)
    ):
        return False
    if match.state == State.AGREED:
        # An invitation stands for days, in which the two may play other games.
        return match.origin == Match.Origin.QUEUE
    return abs(draft.played_at - match.report.played_at) <= DUPLICATE_WINDOW
