"""One receiver's next delivery: wording it, sending it, and noting what came of it."""

import logging
from datetime import timedelta

from django.db import DatabaseError
from django.db.models import F
from django.utils import timezone, translation

from announcing.models import IS_FURTHER_EDIT, Delivery, Problem, Receiver
from announcing.outcomes import Delivered, Gone, Outcome, Rejected, Retry
from announcing.queueing import queue_next_changes
from announcing.transports import TRANSPORTS
from announcing.webhooks import stop_webhook
from core.locks import snapshot, write_lock
from ladder.models import StaleMark
from players.models import Club

logger = logging.getLogger(__name__)

LONGEST_WAIT = timedelta(hours=1)
LONGEST_WAIT_ASKED_FOR = timedelta(days=1)
GIVEN_UP_AFTER = timedelta(days=3)
FEWEST_TRIES = 10  # The site itself may have been off for those days.


def deliver_next(receiver_id: int) -> bool:
    """Returns whether there was anything to try. The caller has the receiver to itself."""
    waiting = Delivery.objects.waiting().filter(receiver=receiver_id)
    if not waiting.exclude(IS_FURTHER_EDIT).exists():  # There may be an hour's worth of those.
        queue_next_changes(receiver_id)
    delivery = None
    try:
        with snapshot():
            if (delivery := _next_ready(receiver_id)) is None:
                return False
            transport, club = TRANSPORTS[delivery.receiver.transport], Club.current()
            with timezone.override(club.zone), translation.override(_language(delivery, club)):
                message = transport.compose(delivery)
        outcome = None if message is None else transport.send(delivery, message)
    except Exception as error:
        if delivery is None or isinstance(error, DatabaseError):
            raise  # No receiver is to blame.
        logger.exception("Delivery %d failed", delivery.pk)
        outcome = Retry(problem=Problem.FAULT)
    with write_lock():
        if outcome is None:
            waiting.filter(pk=delivery.pk).delete()
        else:
            _note(delivery, outcome)
    return True


def _next_ready(receiver_id: int) -> Delivery | None:
    own = Receiver.objects.filter(pk=receiver_id)
    if (receiver := own.due().first()) is None or own.barred().exists():
        return None
    delivery = receiver.deliveries.due().select_related("change").order_by("-is_test", "pk").first()
    if delivery is None or delivery.is_test or receiver.account_id:
        return delivery
    is_pending = StaleMark.objects.filter(ladder__in=delivery.change.ladders.all()).exists()
    return None if is_pending else delivery


def _language(delivery: Delivery, club: Club) -> str:
    receiver = delivery.receiver
    return (
        receiver.account.reading_language
        if receiver.account
        else receiver.language or club.language
    )


def _note(delivery: Delivery, outcome: Outcome) -> None:
    """Its receiver may have been stopped, changed or removed while it was on its way."""
    receiver = Receiver.objects.filter(pk=delivery.receiver_id).first()
    if receiver is None:
        return
    state, remote_id = Delivery.State.FAILED, ""
    match outcome:
        case Delivered():
            state, remote_id = Delivery.State.DELIVERED, outcome.remote_id
            _clear_failures(receiver)
        case _ if delivery.is_test:
            pass
        case Rejected():
            _clear_failures(receiver)
        case Retry(problem=Problem.FAULT) if receiver.account_id:
            state = Delivery.State.WAITING
        case Retry():
            state = Delivery.State.WAITING
            _back_off(receiver, outcome.after)
        case Gone():
            state = Delivery.State.WAITING
            stop_webhook(receiver, Receiver.Stopped.GONE, by=None)
    Delivery.objects.filter(pk=delivery.pk).update(
        state=state,
        attempts=F("attempts") + 1,
        tried_at=timezone.now(),
        status=outcome.status,
        problem=outcome.problem,
        remote_id=remote_id,
    )


def _clear_failures(receiver: Receiver) -> None:
    if receiver.failures:
        receiver.failures, receiver.failing_since, receiver.retry_at = 0, None, None
        receiver.save()


def _back_off(receiver: Receiver, seconds_asked_for: float) -> None:
    """Each wait is twice the last. A member's notices are never given up."""
    now = timezone.now()
    own = min(2**receiver.failures, LONGEST_WAIT.total_seconds())
    asked = min(seconds_asked_for, LONGEST_WAIT_ASKED_FOR.total_seconds())
    receiver.failures += 1
    receiver.failing_since = receiver.failing_since or now
    receiver.retry_at = now + timedelta(seconds=max(own, asked))
    receiver.save()
    has_lasted = now - receiver.failing_since >= GIVEN_UP_AFTER
    if has_lasted and receiver.failures >= FEWEST_TRIES and not receiver.account_id:
        stop_webhook(receiver, Receiver.Stopped.FAILING, by=None)
