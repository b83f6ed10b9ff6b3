"""Joining, polling and leaving the queue, alone or with a friend."""

from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Conflict, Refusal, blaming
from ladder.actions.games import check_open
from ladder.events.journal import changing
from ladder.models import Actor, Ladder
from ladder.ratings.leaderboards import strengths
from matchmaking.events import Expired, FriendAsked, advance
from matchmaking.matches import can_answer, check_present, latest_match
from matchmaking.models import Match, QueueEntry
from matchmaking.pace import check_room
from matchmaking.pairing import pair_queue
from matchmaking.windows import suits_both
from players.models import Player

HEARTBEAT = timedelta(seconds=10)  # Polls in between write nothing.


class Place(NamedTuple):
    """Where a player stands with a queue: still in it, paired by it, or neither."""

    entry: QueueEntry | None = None
    pairing: Match | None = None


def check_has_queue(ladder: Ladder) -> None:
    check_open(ladder)
    if not ladder.kind.has_queue:
        raise Refusal(_("%s has no queue: its organisers arrange its games.") % ladder, "ladder")


def join_queue(ladder: Ladder, player: Player, stay: timedelta | None = None) -> Place:
    """Joins, or polls if the player already has. One whose friend is not there goes on alone.

    For the length of `stay`, the entry needs no polls.
    """
    check_has_queue(ladder)
    pairing_of(player)  # Frees them from a pairing that is over.
    entry = _entry(ladder, player)
    if entry and not entry.awaits_friend:
        return _poll(entry, stay)
    with write_lock():
        entry = _enter(ladder, player, None, stay)
    return _try_pairing(entry)


def join_with_friend(ladder: Ladder, player: Player, friend: Player) -> Place:
    """Asks the friend, or agrees if the friend has asked. They wait once both have."""
    with changing(player.account, privately=True) as journal:
        _check_friends(ladder, player, friend, player.account)
        earlier = _entry(ladder, player)
        is_repeated = earlier and earlier.friend == friend and not earlier.is_turned_down
        entry = _enter(ladder, player, friend)
        if entry.awaits_friend and not is_repeated:
            journal.log(FriendAsked(player=player.pk, other=friend.pk), ladder)
    return _try_pairing(entry)


def join_together(
    ladder: Ladder, player: Player, friend: Player, by: Actor, stay: timedelta | None = None
) -> Place:
    """`join_queue`, for somebody who speaks for both."""
    _check_friends(ladder, player, friend, by)
    entry = _entry(ladder, player)
    if entry and (entry.pairing or (entry.friend == friend and not entry.awaits_friend)):
        if (theirs := _entry(ladder, friend)) and not theirs.pairing:
            _hear(theirs, stay)
        return _poll(entry, stay)
    with write_lock():
        entry = _enter(ladder, player, friend, stay)
        if not entry.pairing:
            with blaming("friend"):
                entry.friends_entry = theirs = _enter(ladder, friend, player, stay)
                if theirs.pairing:
                    raise _already_paired(friend, theirs.pairing)
    return _try_pairing(entry)


def poll_queue(ladder: Ladder, player: Player) -> Place:
    """Keeps the player's entry alive and tries to pair it."""
    pairing_of(player)
    entry = _entry(ladder, player)
    return _poll(entry) if entry else Place()


def place_of(ladder: Ladder, player: Player) -> Place:
    entry = _entry(ladder, player)
    return Place(entry, entry.pairing) if entry else Place()


def leave_queue(ladder: Ladder, player: Player, *, unless_paired: bool = False) -> None:
    """It never calls off a game, and leaving twice does no harm.

    `unless_paired` is for a player who believes that they still wait, and refuses if they do not.
    """
    with write_lock():
        pairing = pairing_of(player)
        if unless_paired and pairing and pairing.ladder_id == ladder.pk:
            message = _("%(player)s has just been paired with %(other)s.")
            raise Conflict(message % {"player": player, "other": pairing.company_of(player)})
        if entry := ladder.queue.filter(player=player, pairing=None).first():
            _part(entry)
            entry.delete()


def turn_down(ladder: Ladder, player: Player, asker: Player) -> None:
    """Says no to a friend, and leaves the queue if the player had said yes."""
    with write_lock():
        ladder.queue.filter(player=asker, friend=player).update(is_turned_down=True)
        ladder.queue.filter(player=player, friend=asker).delete()


def pairing_of(player: Player) -> Match | None:
    """The live pairing that the player has yet to play, on any ladder."""
    pairing = Match.objects.in_full().filter(entries__player=player).first()
    if pairing and pairing.is_due:
        with write_lock(), suppress(Conflict):  # Another process may have got there first.
            advance(latest_match(pairing, Match.State.AGREED), Expired, None)
        return None
    return pairing


def _check_friends(ladder: Ladder, player: Player, friend: Player, by: Actor) -> None:
    check_has_queue(ladder)
    if ladder.kind.two_player:
        raise Refusal(_("On a two-player ladder, invite your friend instead."), "friend")
    if friend == player:
        raise Refusal(_("Choose somebody other than yourself."), "friend")
    _check_human(friend, "friend")
    if not can_answer(friend, by):
        raise Refusal(_("%s has no account here, and so cannot agree.") % friend, "friend")


def _check_human(player: Player, field: str) -> None:
    if player.is_ai:
        raise Refusal(_("AI players never join the queue."), field)


def _already_paired(player: Player, pairing: Match) -> Conflict:
    message = _("%(player)s is paired on %(ladder)s. Finish or call off that game first.")
    return Conflict(message % {"player": player, "ladder": pairing.ladder}, "player")


def _entry(ladder: Ladder, player: Player) -> QueueEntry | None:
    entries = ladder.queue.waiting()
    if not ladder.kind.is_turn_based:
        entries |= ladder.queue.exclude(pairing=None)
    related = ("player", "friend", "pairing__ladder", "pairing__player1", "pairing__player2")
    return entries.filter(player=player).select_related(*related).first()


def _enter(
    ladder: Ladder, player: Player, friend: Player | None, stay: timedelta | None = None
) -> QueueEntry:
    """Within `write_lock`. Whoever waits already keeps their place."""
    _check_human(player, "player")
    check_present(player)
    if not ladder.kind.is_turn_based and (pairing := pairing_of(player)):
        if pairing.ladder_id != ladder.pk:
            raise _already_paired(player, pairing)
        return pairing.entries.get(player=player)
    check_room(ladder, player)
    if entry := _entry(ladder, player):
        if entry.friend != friend:
            _part(entry)
    else:
        ladder.queue.filter(player=player).delete()
        entry = QueueEntry(ladder=ladder, player=player, joined_at=timezone.now())
    entry.friend, entry.is_turned_down = friend, False
    _refresh(entry, stay)
    entry.save()
    if friend:
        ladder.queue.filter(player=friend, friend=player).update(is_turned_down=False)
    return entry


def _part(entry: QueueEntry) -> None:
    """The friend who is left is told, and chooses whether to go on alone."""
    if entry.friend_id:
        theirs = entry.ladder.queue.filter(player=entry.friend_id, friend=entry.player_id)
        theirs.update(is_turned_down=True)


def _refresh(entry: QueueEntry, stay: timedelta | None) -> None:
    ladder, pk = entry.ladder, entry.player_id
    entry.rating, entry.deviation, _volatility = strengths(ladder, [pk])[pk]
    entry.heard_at = timezone.now()
    if stay:
        entry.stays_until = entry.heard_at + stay


def _hear(entry: QueueEntry, stay: timedelta | None) -> bool:
    """Whether a heartbeat was due."""
    if not stay and timezone.now() - entry.heard_at < HEARTBEAT:
        return False
    _refresh(entry, stay)
    heard = {
        name: getattr(entry, name) for name in ("heard_at", "stays_until", "rating", "deviation")
    }
    QueueEntry.objects.filter(pk=entry.pk).update(**heard)
    return True


def _poll(entry: QueueEntry, stay: timedelta | None = None) -> Place:
    if entry.pairing:
        return Place(entry, entry.pairing)
    # A group has no cheap test for whether a game could be made, so it is tried less often.
    if _hear(entry, stay) or entry.ladder.kind.two_player:
        return _try_pairing(entry)
    return Place(entry)


def _try_pairing(entry: QueueEntry) -> Place:
    ladder, player = entry.ladder, entry.player
    if entry.pairing or entry.awaits_friend or not _has_a_suitor(entry):
        return Place(entry, entry.pairing)
    pair_queue(ladder)
    if (place := place_of(ladder, player)).entry:
        return place
    # A turn-based pairing holds no entry.
    own = ladder.matches.of(player).going().filter(origin=Match.Origin.QUEUE)
    return Place(entry, own.filter(created_at__gte=entry.joined_at).in_full().order_by("pk").last())


def _has_a_suitor(entry: QueueEntry) -> bool:
    """Looks only at the entry's neighbours, so that a fruitless poll is cheap in any queue."""
    now, ladder = timezone.now(), entry.ladder
    others = ladder.queue.waiting().exclude(pk=entry.pk)
    if not ladder.kind.two_player:
        return others.exists()
    own = entry.as_seeker(now)
    reach = (entry.rating - own.window.gap, entry.rating + own.window.gap)
    neighbours = others.filter(rating__range=reach)
    return any(suits_both(ladder.formula, own, other.as_seeker(now)) for other in neighbours)
