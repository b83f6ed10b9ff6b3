"""Arranging a game: inviting, answering and calling off."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from ladder.models import Ladder
from ladder.transactions import writing
from ladder.writes.games import check_open
from matchmaking.models import Match, QueueEntry
from players.models import Player
from players.refusals import Conflict, Refusal

TIME_TO_ANSWER = timedelta(days=7)
TIME_TO_PLAY = timedelta(days=14)
MOST_UNANSWERED = 20


def duelling_ladders() -> list[Ladder]:
    """The ladders on which players arrange their own games."""
    return [ladder for ladder in Ladder.objects.active() if ladder.system.two_player]


def check_ladder(ladder: Ladder) -> None:
    check_open(ladder)
    if not ladder.system.two_player:
        message = _("%s is not a two-player ladder, so its organisers arrange its games.")
        raise Refusal(message % ladder, "ladder")


def check_present(player: Player) -> None:
    if not Player.objects.current().filter(pk=player.pk, is_erased=False).exists():
        raise Conflict(_("This player has been merged or erased."), "player")


def can_answer(player: Player) -> bool:
    return player.account is not None and player.account.is_active


def check_may_approach(ladder: Ladder, sender: Player, opponent: Player) -> None:
    """What has to hold before anything is put to an opponent for an answer."""
    check_ladder(ladder)
    check_present(sender)
    check_present(opponent)
    if opponent == sender:
        raise Refusal(_("Choose somebody other than yourself."), "opponent")
    if not can_answer(opponent):
        message = _("%s has no account here, and so cannot answer. Organisers can enter your game.")
        raise Refusal(message % opponent, "opponent")
    unanswered = Match.objects.filter(player1=sender, agreed_at=None).open()
    if unanswered.count() >= MOST_UNANSWERED:
        message = _("You have %d invitations unanswered. Withdraw one on your page first.")
        raise Refusal(message % MOST_UNANSWERED)


def latest(match: Match, *states: str) -> Match:
    """The match as it is now, within `writing`, provided that it is in one of `states`."""
    match = Match.objects.in_full().get(pk=match.pk)
    if match.state not in states:
        message = _("This game has moved on. It is now: %s.")
        raise Conflict(message % match.get_state_display().lower())
    return match


def invite(ladder: Ladder, sender: Player, opponent: Player, *, rated: bool) -> Match:
    """Repeating an invitation returns it. Two that cross, on the same terms, are an agreement."""
    with writing():
        invitations = ladder.matches.between(sender, opponent).filter(is_rated=rated)
        if standing := invitations.filter(state=Match.State.INVITED).first():
            return standing if standing.player1_id == sender.pk else accept(standing, sender)
        check_may_approach(ladder, sender, opponent)
        return Match.objects.create(
            ladder=ladder,
            player1=sender,
            player2=opponent,
            origin=Match.Origin.INVITATION,
            is_rated=rated,
            state=Match.State.INVITED,
            due_at=timezone.now() + TIME_TO_ANSWER,
        )


def accept(match: Match, player: Player) -> Match:
    with writing():
        match = _invitation_to(match, player)
        check_ladder(match.ladder)
        match.agreed_at = timezone.now()
        match.move_to(Match.State.AGREED, TIME_TO_PLAY)
    return match


def decline(match: Match, player: Player) -> None:
    with writing():
        _invitation_to(match, player).move_to(Match.State.DECLINED)


def _invitation_to(match: Match, player: Player) -> Match:
    if match.player2_id != player.pk:
        raise Refusal(_("Only %s can answer this invitation.") % match.player2)
    return latest(match, Match.State.INVITED)


def call_off(match: Match, player: Player) -> None:
    """Withdraws an invitation or one's own report, or backs out of a game.

    The opponent may still report a game that was agreed, or losers could call off their defeats.
    """
    with writing():
        match = latest(match, Match.State.INVITED, Match.State.AGREED, Match.State.REPORTED)
        match.called_off_by = match.side_of(player)
        if match.state == Match.State.REPORTED:
            if match.report.side != match.called_off_by:
                raise Conflict(_("%s has reported a result.") % match.report.reporter)
            match.report.delete()
        match.move_to(Match.State.CALLED_OFF, TIME_TO_ANSWER if match.agreed_at else None)


def release(player: Player) -> None:
    """Takes a player who can no longer answer out of every queue and unfinished match."""
    with writing():
        for match in Match.objects.of(player).open():
            match.move_to(Match.State.CALLED_OFF)
        QueueEntry.objects.filter(player=player).delete()
