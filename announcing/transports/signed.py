"""The change feed, pushed entry by entry, and signed as https://www.standardwebhooks.com says."""

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from announcing.models import Delivery
from announcing.outcomes import Outcome
from announcing.topics import TOPICS
from announcing.transports.base import Transport


class SignedWebhook(Transport):
    key = "webhook"
    label = _("Signed webhook")
    topics = list(TOPICS)
    is_signed = True
    has_language = False
    folds_imports = True

    def recognises(self, address: str) -> bool:
        return True

    def compose(self, delivery: Delivery) -> bytes:
        body: bytes = import_string(settings.WEBHOOK_BODY)(delivery.change)
        return body

    def send(self, delivery: Delivery, message: bytes) -> Outcome:
        # A site without webhooks never spends memory on these.
        from standardwebhooks import Webhook

        from announcing import http

        receiver, message_id, now = delivery.receiver, str(delivery.message_id), timezone.now()
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(receiver.secret).sign(message_id, now, message),
        }
        reply = http.request(
            "POST",
            receiver.address,
            content=message,
            headers=headers,
            is_trusted=receiver.is_trusted,
        )
        return reply.outcome()
