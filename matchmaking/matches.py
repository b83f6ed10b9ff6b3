"""Arranging a game: finding an opponent, inviting, answering and calling off."""

from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _, ngettext

from core.locks import write_lock
from core.refusals import Conflict, Refusal
from core.words import uncapitalised
from ladder.actions.games import check_open
from ladder.models import Actor, ApiKey, Ladder
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow, strengths
from ladder.scopes import Scope
from matchmaking.events import WEEK, Accepted, CalledOff, Declined, Invited, Unanswered, advance
from matchmaking.models import Match, QueueEntry
from matchmaking.pace import check_room
from players.models import Player

MOST_UNANSWERED = 20


def duelling_ladders() -> list[Ladder]:
    """The ladders on which players arrange their own games."""
    return [ladder for ladder in Ladder.objects.active() if ladder.kind.two_player]


def queueing_ladders() -> list[Ladder]:
    return [ladder for ladder in Ladder.objects.active() if ladder.kind.has_queue]


def check_takes_invitations(ladder: Ladder) -> None:
    check_open(ladder)
    if not ladder.kind.two_player:
        message = _("%s is not a two-player ladder, so it has no invitations.")
        raise Refusal(message % ladder, "ladder")


def check_takes_reports(ladder: Ladder) -> None:
    check_open(ladder)
    if not ladder.kind.players_report:
        message = _("%s is not a two-player ladder, so its organisers enter such games.")
        raise Refusal(message % ladder, "ladder")


def check_present(player: Player) -> None:
    if not Player.objects.current().filter(pk=player.pk, is_erased=False).exists():
        raise Conflict(_("This player has been merged or erased."), "player")


def can_answer(player: Player, by: Actor = None) -> bool:
    """A key that puts something to a player can bring their answer too."""
    if isinstance(by, ApiKey):
        return not player.is_ai
    return player.account is not None and player.account.is_active


def check_can_answer(opponents: list[Player], by: Actor = None) -> None:
    if any(can_answer(each, by) for each in opponents):
        return
    if len(opponents) == 1:
        message = _("%s has no account here, and so cannot answer. Organisers can enter your game.")
        raise Refusal(message % opponents[0], "opponent")
    raise Refusal(
        _("None of your opponents has an account to answer with. Organisers can enter your game.")
    )


def check_may_approach(match: Match, by: Actor = None) -> None:
    """What has to hold before a new match is put to its other side for an answer."""
    sender = match.player1
    for player in match.players:
        check_present(player)
    if match.player2 == sender:
        raise Refusal(_("Choose somebody other than yourself."), "opponent")
    check_can_answer(match.opponents_of(sender), by)
    unanswered = Match.objects.filter(player1=sender, agreed_at=None).open()
    if unanswered.count() >= MOST_UNANSWERED:
        message = ngettext(
            "You have %d invitation unanswered. Withdraw one first.",
            "You have %d invitations unanswered. Withdraw one first.",
            MOST_UNANSWERED,
        )
        raise Refusal(message % MOST_UNANSWERED)


def latest_match(match: Match, *states: str) -> Match:
    """The match as it is now, within `write_lock`, provided that it is in one of `states`."""
    match = Match.objects.in_full().get(pk=match.pk)
    if match.state not in states:
        message = _("This game has moved on. It is now: %s.")
        raise Conflict(message % uncapitalised(match.get_state_display()))
    return match


def invite(
    ladder: Ladder, sender: Player, opponent: Player, *, rated: bool, by: Actor = None
) -> Match:
    """Repeating an invitation returns it. Two that cross, on the same terms, are an agreement."""
    with write_lock():
        invitations = ladder.matches.between(sender, opponent).filter(is_rated=rated)
        if standing := invitations.filter(state=Match.State.INVITED).first():
            return standing if standing.player1_id == sender.pk else accept(standing, sender, by)
        check_takes_invitations(ladder)
        match = Match(
            ladder=ladder,
            player1=sender,
            player2=opponent,
            origin=Match.Origin.INVITATION,
            is_rated=rated,
        )
        check_may_approach(match, by)
        return advance(match, Invited, by or sender.account)


def accept(match: Match, player: Player, by: Actor = None) -> Match:
    with write_lock():
        match = _invitation_to(match, player)
        check_takes_invitations(match.ladder)
        check_room(match.ladder, *match.players)
        match.agreed_at = timezone.now()
        return advance(match, Accepted, by or player.account, player)


def decline(match: Match, player: Player, by: Actor = None) -> Match:
    with write_lock():
        return advance(_invitation_to(match, player), Declined, by or player.account, player)


def _invitation_to(match: Match, player: Player) -> Match:
    match = latest_match(match, Match.State.INVITED)
    if match.player2_id != player.pk:
        raise Refusal(_("Only %s can answer this invitation.") % match.player2, "player")
    return match


def call_off(match: Match, player: Player, by: Actor = None) -> Match:
    """Withdraws an invitation, or backs out of a game.

    The opponent may still report a game that was agreed, or losers could call off their defeats.
    """
    with write_lock():
        match = latest_match(match, Match.State.INVITED, Match.State.AGREED, Match.State.REPORTED)
        if match.state == Match.State.REPORTED:
            raise Conflict(_("%s has reported a result.") % match.report.reporter)
        match.called_off_by = match.side_of(player)
        if match.is_group:
            match.player1 = player
        lasting = WEEK if match.agreed_at else None
        return advance(match, CalledOff, by or player.account, player, lasting)


def release(player: Player) -> None:
    """Takes a player who can no longer answer out of every queue and unplayed match.

    No result goes with them: reports go to the organisers, and an agreed game can be reported.
    """
    with write_lock():
        for match in Match.objects.of(player).open():
            if match.state == Match.State.REPORTED:
                left = (each for each in match.report.confirmers if each != player)
                if player == match.report.reporter or not any(map(can_answer, left)):
                    advance(match, Unanswered, None)
            elif match.state != Match.State.REFERRED:
                advance(match, CalledOff, None, lasting=WEEK if match.agreed_at else None)
        QueueEntry.objects.filter(Q(player=player) | Q(friend=player)).delete()


class Suggestion(NamedTuple):
    row: LeaderboardRow
    chance: float | None  # Of beating them.


def suggested_opponents(ladder: Ladder, player: Player, limit: int = 4) -> list[Suggestion]:
    """The active members whose ratings are nearest."""
    own = strengths(ladder, [player.pk])[player.pk]
    members = Player.objects.filter(account__is_active=True).exclude(pk=player.pk)
    rows = Leaderboard(Scope(ladder)).nearest(
        own.rating, list(members.values_list("pk", flat=True)), limit
    )
    return [Suggestion(row, ladder.formula.win_chance(own, row.strength)) for row in rows]
