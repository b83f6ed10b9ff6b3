"""What the outbox forgets: with age, and in a restored copy."""

from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import ngettext

from announcing.models import Cursor, Delivery, Receiver
from announcing.reading import CURSORS, latest_change, move_cursor
from core.bulk import batched
from core.locks import write_lock
from core.signals import site_restored

KEPT_FOR = timedelta(days=7)
DELETED_AT_A_TIME = 5000


def forget_old_deliveries() -> None:
    finished = Delivery.objects.exclude(state=Delivery.State.WAITING).filter(remote_id="")
    old = finished.filter(tried_at__lt=timezone.now() - KEPT_FOR).values_list("pk", flat=True)
    for ids in batched(list(old), DELETED_AT_A_TIME):
        with write_lock():
            Delivery.objects.filter(pk__in=ids).delete()


@receiver(site_restored)
def silence_copy(**signal: Any) -> None:
    """The original has sent what was waiting, and a trial copy must send nothing."""
    with write_lock():
        latest, webhooks = latest_change(), Receiver.objects.webhooks()
        Delivery.objects.waiting().delete()
        webhooks.running().update(stopped=Receiver.Stopped.RESTORED)
        webhooks.update(cursor=latest)
        Cursor.objects.all().delete()
        for name in CURSORS:
            move_cursor(name, latest)


def advice_after_restoring() -> list[str]:
    count = Receiver.objects.filter(stopped=Receiver.Stopped.RESTORED).count()
    message = ngettext(
        "%(count)d webhook is stopped, in case this is only a copy. Resume it under Organise.",
        "%(count)d webhooks are stopped, in case this is only a copy. Resume them under Organise.",
        count,
    )
    return [message % {"count": count}] if count else []
