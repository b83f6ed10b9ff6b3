"""Every write to a webhook, with its rights. `by` is None for the command line, or the site."""

import base64
import secrets
from collections.abc import Collection

from django.utils.translation import gettext as _

from announcing import events
from announcing.models import Delivery, Receiver, ReceiverQuerySet
from announcing.queueing import unqueued_changes
from announcing.reading import latest_change
from announcing.topics import PUBLIC_TOPICS, TOPICS
from announcing.transports import TRANSPORTS, transport_for
from core.locks import write_lock
from core.refusals import Conflict, Refusal
from desk.erasing import PlayerErased
from ladder.access import may_organise
from ladder.events.journal import changing
from ladder.models import Change, Ladder
from players.models import Account, Club

MOST_FOR_A_LADDER = 10


def may_connect(account: Account, ladder: Ladder | None) -> bool:
    """`ReceiverQuerySet.barred` asks the same of those that are connected."""
    if account.is_superuser:
        return account.is_active
    return bool(ladder and not Club.current().members_only and may_organise(account, ladder))


def webhooks_overseen_by(account: Account) -> ReceiverQuerySet:
    webhooks = Receiver.objects.webhooks().select_related("ladder", "owner").order_by("pk")
    return webhooks.overseen_by(account)


def add_webhook(
    address: str,
    ladder: Ladder | None,
    topics: Collection[str] = PUBLIC_TOPICS,
    *,
    language: str = "",
    by: Account | None,
) -> Receiver:
    """It is sent what happens from now on. This looks its host up, so hold no lock."""
    _check_may_connect(by, ladder)
    address = address.strip()
    transport = transport_for(address)
    host = transport.checked_host(address, is_trusted=by is None)
    with write_lock():
        others = Receiver.objects.webhooks().filter(ladder=ladder)
        if others.filter(address=address).exists():
            raise Conflict(_("This address is connected already."), "address")
        if by and others.count() >= MOST_FOR_A_LADDER:
            raise Refusal(_("There is no room for another webhook here. Remove one first."))
        webhook = Receiver.objects.create(
            transport=transport.key,
            ladder=ladder,
            address=address,
            host=host,
            secret=_new_secret() if transport.is_signed else "",
            topics=_offered(transport.key, topics),
            language=language,
            owner=by,
            is_trusted=by is None,
            cursor=latest_change(),
        )
        _log(events.WebhookAdded(webhook=webhook.pk), webhook, by)
    return webhook


def edit_webhook(
    webhook: Receiver, topics: Collection[str], *, language: str = "", by: Account
) -> None:
    with write_lock():
        webhook = _latest(webhook)
        _check_may_connect(by, webhook.ladder)
        webhook.topics, webhook.language = _offered(webhook.transport, topics), language
        webhook.save()
        wanted = TRANSPORTS[webhook.transport].actions(webhook)
        queued = webhook.deliveries.waiting().filter(is_test=False)
        queued.exclude(change__action__in=wanted).delete()
        _log(events.WebhookEdited(webhook=webhook.pk), webhook, by)


def send_test(webhook: Receiver, *, by: Account) -> None:
    """It also ends any wait after a failure, so a receiver that has been mended catches up."""
    with write_lock():
        webhook = _latest(webhook)
        _check_may_connect(by, webhook.ladder)
        if webhook.stopped:
            raise Conflict(_("This webhook is stopped. Resume it first."))
        if not webhook.deliveries.waiting().filter(is_test=True).exists():
            change = _log(events.WebhookTested(webhook=webhook.pk), webhook, by)
            Delivery.objects.create(receiver=webhook, change=change, is_test=True)
        webhook.retry_at = None
        webhook.save()


def stop_webhook(webhook: Receiver, why: str, *, by: Account | None) -> None:
    """It keeps its place in the log."""
    with write_lock():
        if Receiver.objects.running().filter(pk=webhook.pk).update(stopped=why):
            _log(events.WebhookStopped(webhook=webhook.pk, why=why), webhook, by)


def stop_barred_webhooks() -> None:
    for webhook in Receiver.objects.running().barred():
        stop_webhook(webhook, Receiver.Stopped.BARRED, by=None)


def resume_webhook(webhook: Receiver, *, skip_missed: bool = False, by: Account) -> None:
    """Whoever resumes it answers for it from then on."""
    with write_lock():
        webhook = _latest(webhook)
        _check_may_connect(by, webhook.ladder)
        if not webhook.stopped:
            raise Conflict(_("This webhook is running already."))
        if not webhook.address:
            raise Refusal(_("Its address stayed behind on the old site. Add it again."))
        if skip_missed:
            _skip_missed(webhook)
        webhook.owner = None if webhook.is_trusted else by
        webhook.stopped, webhook.failures = "", 0
        webhook.failing_since = webhook.retry_at = None
        webhook.save()
        _log(events.WebhookResumed(webhook=webhook.pk), webhook, by)


def _skip_missed(webhook: Receiver) -> None:
    """An erasure still goes out, or the receiver would keep the name."""
    webhook.deliveries.waiting().exclude(change__action=PlayerErased.action).delete()
    erasures = unqueued_changes(webhook).filter(action=PlayerErased.action).order_by("pk")
    Delivery.objects.bulk_create(Delivery(receiver=webhook, change=each) for each in erasures)
    webhook.cursor = latest_change()


def remove_webhook(webhook: Receiver, *, by: Account | None) -> None:
    with write_lock():
        webhook = _latest(webhook)
        _log(events.WebhookRemoved(webhook=webhook.pk), webhook, by)
        webhook.delete()


def _latest(webhook: Receiver) -> Receiver:
    if found := Receiver.objects.filter(pk=webhook.pk).first():
        return found
    raise Conflict(_("This webhook has been removed."))


def _check_may_connect(by: Account | None, ladder: Ladder | None) -> None:
    if by and not may_connect(by, ladder):
        raise Refusal(_("Only the site’s administrator can do this."))


def _offered(transport: str, chosen: Collection[str]) -> list[str]:
    offered = TRANSPORTS[transport].topics
    if topics := [topic for topic in TOPICS if topic in chosen and topic in offered]:
        return topics
    raise Refusal(_("Choose at least one event that this address can be sent."), "topics")


def _new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def _log(event: events.WebhookEvent, webhook: Receiver, by: Account | None) -> Change:
    with changing(by, privately=True) as journal:
        return journal.log(event, *filter(None, [webhook.ladder]))
