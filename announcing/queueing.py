"""How a change becomes a delivery."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from announcing.models import Delivery, Receiver
from announcing.reading import latest_change
from announcing.topics import actions_in
from announcing.transports import TRANSPORTS
from core.bulk import id_list
from core.locks import write_lock
from ladder.models import Change, ChangedLadder
from players.models import Account

QUEUED_AT_A_TIME = 100


def queue_notice(account: Account, transport: str, change: Change, **facts: Any) -> Delivery:
    """`facts` are ids and other JSON, never names or sentences."""
    with write_lock():
        receiver, _is_new = Receiver.objects.get_or_create(account=account, transport=transport)
        return Delivery.objects.create(receiver=receiver, change=change, facts=facts)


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
