"""Joining, polling and leaving the queue.

Pairs are worked out before the write lock is taken, and stored only if both still wait.
"""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from core.locks import snapshot, write_lock
from core.refusals import Conflict, Refusal
from ladder.events.journal import changing
from ladder.models import Actor, Ladder
from ladder.ratings.leaderboards import strengths
from matchmaking.events import PAIRING_LASTS, Expired, Paired, advance
from matchmaking.matches import call_off, check_ladder, check_present, latest_match
from matchmaking.models import Match, QueueEntry
from matchmaking.windows import Seeker, pair_off, suits_both, window_after
from players.models import Player

HEARTBEAT = timedelta(seconds=10)  # Polls in between write nothing.
PAIRS_PER_WRITE = 500


def join_queue(ladder: Ladder, player: Player) -> QueueEntry:
    """Joins, or polls if the player already has. The entry has a `pairing` once there is one."""
    check_ladder(ladder)
    if player.is_ai:
        raise Refusal(_("AI players never join the queue."), "player")
    while (entry := poll_queue(ladder, player)) is None:
        _enter(ladder, player)
    return entry


def poll_queue(ladder: Ladder, player: Player) -> QueueEntry | None:
    """Keeps the player's entry alive and tries to pair it. None if they are not in this queue."""
    pairing_of(player)  # Frees them from a pairing that is over.
    entry = _entry(ladder, player)
    if entry is None or entry.pairing:
        return entry
    if timezone.now() - entry.heard_at >= HEARTBEAT:
        entry.rating, entry.deviation, _volatility = strengths(ladder, [player.pk])[player.pk]
        QueueEntry.objects.filter(pk=entry.pk).update(
            heard_at=timezone.now(), rating=entry.rating, deviation=entry.deviation
        )
    if _has_a_suitor(entry):
        pair_queue(ladder)
        return _entry(ladder, player)
    return entry


def leave_queue(
    ladder: Ladder, player: Player, by: Actor = None, *, keep_pairing: bool = False
) -> None:
    """Also calls off the player's pairing on this ladder. Leaving twice does no harm.

    `keep_pairing` is for a player who believes that they still wait, and refuses if they do not.
    """
    with write_lock():
        pairing = pairing_of(player)
        if pairing and pairing.ladder_id == ladder.pk:
            if keep_pairing:
                message = _("%(player)s has just been paired with %(other)s.")
                raise Conflict(message % {"player": player, "other": pairing.opponent_of(player)})
            call_off(pairing, player, by)
        ladder.queue.filter(player=player).delete()


def pairing_of(player: Player) -> Match | None:
    """The pairing that the player has yet to play, on any ladder."""
    pairing = Match.objects.in_full().filter(entries__player=player).first()
    if pairing and pairing.is_due:
        with write_lock(), suppress(Conflict):  # Another process may have got there first.
            advance(latest_match(pairing, Match.State.AGREED), Expired, None)
        return None
    return pairing


def _entry(ladder: Ladder, player: Player) -> QueueEntry | None:
    entries = ladder.queue.waiting() | ladder.queue.exclude(pairing=None)
    related = ("ladder", "player", "pairing__player1", "pairing__player2")
    return entries.filter(player=player).select_related(*related).first()


def _enter(ladder: Ladder, player: Player) -> None:
    strength = strengths(ladder, [player.pk])[player.pk]
    with write_lock():
        check_present(player)
        pairing = pairing_of(player)
        if pairing and pairing.ladder_id != ladder.pk:
            message = _("%(player)s is paired on %(ladder)s. Finish or call off that game first.")
            raise Conflict(message % {"player": player, "ladder": pairing.ladder}, "player")
        ladder.queue.silent().filter(player=player).delete()
        now = timezone.now()
        ladder.queue.get_or_create(
            player=player,
            defaults={
                "joined_at": now,
                "heard_at": now,
                "rating": strength.rating,
                "deviation": strength.deviation,
            },
        )


def _has_a_suitor(entry: QueueEntry) -> bool:
    """Looks only at the entry's neighbours, so that a fruitless poll is cheap in any queue."""
    now, ladder = timezone.now(), entry.ladder
    own = entry.as_seeker(now)
    reach = (entry.rating - own.window.gap, entry.rating + own.window.gap)
    neighbours = ladder.queue.waiting().filter(rating__range=reach).exclude(pk=entry.pk)
    return any(suits_both(ladder.formula, own, other.as_seeker(now)) for other in neighbours)


def pair_queue(ladder: Ladder) -> None:
    """Makes every pairing that the windows now allow."""
    while pairs := list(pair_off(ladder.formula, _seekers(ladder))):
        # Another worker may have got there first, in which case the rest choose again.
        chunks = (pairs[i : i + PAIRS_PER_WRITE] for i in range(0, len(pairs), PAIRS_PER_WRITE))
        if all(_store_pairings(ladder, chunk) for chunk in chunks):
            return


def _seekers(ladder: Ladder) -> list[Seeker]:
    now = timezone.now()
    with snapshot():
        waiting = ladder.queue.waiting().filter(player__merged_into=None, player__is_erased=False)
        arrivals = dict(waiting.order_by("joined_at", "pk").values_list("player", "joined_at"))
        current = strengths(ladder, arrivals)
    return [
        Seeker(pk, current[pk], window_after(ladder.settings, (now - joined_at).total_seconds()))
        for pk, joined_at in arrivals.items()
    ]


def _store_pairings(ladder: Ladder, pairs: list[tuple[int, int]]) -> bool:
    """Stores all, or none if one of the players has stopped waiting."""
    players = [pk for pair in pairs for pk in pair]
    with changing(None) as journal:
        entries = {e.player_id: e for e in ladder.queue.waiting().filter(player__in=players)}
        if len(entries) < len(players):
            return False
        now = timezone.now()
        pairings = Match.objects.bulk_create(
            Match(
                ladder=ladder,
                player1_id=one,
                player2_id=other,
                origin=Match.Origin.QUEUE,
                state=Match.State.AGREED,
                created_at=now,
                agreed_at=now,
                due_at=now + PAIRING_LASTS,
            )
            for one, other in pairs
        )
        for pairing, (one, other) in zip(pairings, pairs, strict=True):
            entries[one].pairing = entries[other].pairing = pairing
        # Written anew, which is quicker than an update for each, and leaves any other queue.
        QueueEntry.objects.filter(player__in=players).delete()
        QueueEntry.objects.bulk_create(entries.values())
        events = [Paired(match=m.pk, player=m.player1_id, other=m.player2_id) for m in pairings]
        journal.log_all(events, ladder)
    return True


def tend_queues() -> None:
    """Drops silent entries, and pairs those whose windows have widened since they last polled."""
    if QueueEntry.objects.silent().exists():
        with write_lock():
            QueueEntry.objects.silent().delete()
    waiting = QueueEntry.objects.waiting().values("ladder")
    for ladder in Ladder.objects.active().filter(pk__in=waiting):
        pair_queue(ladder)
