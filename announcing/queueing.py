"""How a change becomes a delivery."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet

from announcing.models import Delivery, Receiver
from announcing.notices.channels import channel_of
from announcing.reading import latest_change
from announcing.topics import actions_in
from announcing.transports import TRANSPORTS
from core.bulk import id_list
from core.locks import write_lock
from ladder.models import Change, ChangedLadder
from players.models import Account

QUEUED_AT_A_TIME = 100


def queue_notices(accounts: Iterable[Account], kind: str, subject: int, change: Change) -> None:
    """Each takes the place of one on the same subject that still waits, and would say the same."""
    with write_lock():
        channels = {each.pk: channel for each in accounts if (channel := channel_of(each))}
        receivers = Receiver.objects.filter(account__in=id_list(channels))
        known = set(receivers.values_list("account", "transport"))
        new = sorted(channels.items() - known)
        Receiver.objects.bulk_create(Receiver(account_id=pk, transport=key) for pk, key in new)
        waiting = Delivery.objects.waiting().filter(receiver__in=receivers)
        waiting.filter(facts__kind=kind, facts__subject=subject).delete()
        Delivery.objects.bulk_create(
            Delivery(receiver_id=pk, change=change, facts={"kind": kind, "subject": subject})
            for pk, account, transport in receivers.values_list("pk", "account", "transport")
            if transport == channels[account]
        )


def unqueued_changes(webhook: Receiver) -> QuerySet[Change]:
    """What lies past its cursor, of the change feed's entries that it has chosen."""
    transport = TRANSPORTS[webhook.transport]
    changes = Change.objects.filter(pk__gt=webhook.cursor, action__in=transport.actions(webhook))
    if transport.folds_imports:
        imports = changes.filter(action__in=actions_in(["imports"]))
        details = imports.values_list("details", flat=True)
        if parts := [pk for each in details for pk in each.get("parts", ())]:
            changes = changes.exclude(pk__in=id_list(parts))
    if webhook.ladder_id:
        links = ChangedLadder.objects.filter(change=OuterRef("pk"))
        changes = changes.filter(Exists(links.filter(ladder=webhook.ladder_id)) | ~Exists(links))
    return changes


def queue_next_changes(webhook_id: int) -> None:
    """The log is the queue, so a webhook that is down gathers no more rows than these."""
    behind = Receiver.objects.webhooks().filter(pk=webhook_id, cursor__lt=latest_change())
    if not behind.exists():
        return
    with write_lock():
        for webhook in behind:
            changes = unqueued_changes(webhook).order_by("pk").values_list("pk", flat=True)
            ids = list(changes[:QUEUED_AT_A_TIME])
            Delivery.objects.bulk_create(Delivery(receiver=webhook, change_id=pk) for pk in ids)
            webhook.cursor = ids[-1] if len(ids) == QUEUED_AT_A_TIME else latest_change()
            webhook.save(update_fields=["cursor"])
