"""Each kind of notice, worded from the state of things now. None means that it is moot."""

from collections.abc import Callable
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _, ngettext

from announcing.models import Receiver
from announcing.notices.boards import waiting_boards
from core.words import sides_in_words
from matchmaking.models import Match, Report
from players.models import Account
from tournaments.models import Board, Tournament

MOST_BOARDS_LISTED = 10


class Notice(NamedTuple):
    title: str
    lines: list[str]
    path: str
    report: Report | None = None  # The one that its reader is to answer.


def challenge(account: Account, pk: int) -> Notice | None:
    match, player = _own_match(account, pk, Match.State.INVITED), account.own_player
    if not (match and player and match.awaits(player)):
        return None
    title = _("%(player)s invites you to a game") % {"player": match.player1}
    return _about(match, title, _("Accept or decline the invitation."))


def pairing(account: Account, pk: int) -> Notice | None:
    if not (match := _own_match(account, pk, Match.State.AGREED)):
        return None
    return _about(match, _("The queue has found you a game"), sides_in_words(match.teams))


def report(account: Account, pk: int) -> Notice | None:
    match, player = _own_match(account, pk, Match.State.REPORTED), account.own_player
    if not (match and player and match.awaits(player)):
        return None
    title = _("%(player)s has reported a result") % {"player": match.report.reporter}
    notice = _about(match, title, str(match.report), _("Confirm or dispute it."))
    return notice._replace(report=match.report)


def ruling(account: Account, pk: int) -> Notice | None:
    player = account.own_player
    if not (match := player and Match.objects.ruled_unseen_by(player).filter(pk=pk).first()):
        return None
    title = _("An organiser has ruled on your game")
    if match.game and not match.game.is_void:
        return _about(match, title, match.game.headline)
    return _about(match, title, sides_in_words(match.teams), _("The game does not count."))


def boards(account: Account, pk: int) -> Notice | None:
    tournament, player = Tournament.objects.filter(pk=pk).first(), account.own_player
    if not (own := tournament and player and waiting_boards(tournament, player)):
        return None
    lines = [_board_line(board) for board in own[:MOST_BOARDS_LISTED]]
    if (more := len(own) - len(lines)) > 0:
        lines.append(
            ngettext("%(count)d more game", "%(count)d more games", more) % {"count": more}
        )
    title = _("You have been paired: %(tournament)s") % {"tournament": tournament}
    return Notice(title, lines, reverse("me"))


def stopped_webhook(account: Account, pk: int) -> Notice | None:
    stopped = Receiver.objects.webhooks().overseen_by(account).exclude(stopped="")
    if (webhook := stopped.filter(pk=pk).first()) is None:
        return None
    title = _("The webhook to %(host)s has stopped") % {"host": webhook.host}
    return Notice(title, [webhook.get_stopped_display()], webhook.get_absolute_url())


Kind = Callable[[Account, int], Notice | None]
# Waiting notices hold these keys, so they never change.
KINDS: dict[str, Kind] = {
    "challenge": challenge,
    "pairing": pairing,
    "report": report,
    "ruling": ruling,
    "boards": boards,
    "stopped_webhook": stopped_webhook,
}


def _own_match(account: Account, pk: int, state: str) -> Match | None:
    player = account.own_player
    match = player and Match.objects.of(player).in_full().filter(pk=pk, state=state).first()
    return match if match and not match.is_due else None


def _about(match: Match, title: str, *lines: str) -> Notice:
    return Notice(title, [str(match.tournament or match.ladder), *lines], match.get_absolute_url())


def _board_line(board: Board) -> str:
    words = {
        "round": board.round_name,
        "number": board.number,
        "players": sides_in_words(board.sides),
    }
    return _("%(round)s, board %(number)d: %(players)s") % words
