"""What is done to webhooks. The log names one by its number, and never by its address."""

from core.words import gettext_noop
from ladder.events.base import Audience, Event


class WebhookEvent(Event):
    audience = Audience.ORGANISERS
    webhook: int

    def words(self) -> dict[str, object]:
        return {"number": self.webhook}


class WebhookAdded(WebhookEvent):
    action = "webhook.added"
    title = gettext_noop("Added webhook %(number)s")


class WebhookEdited(WebhookEvent):
    action = "webhook.edited"
    title = gettext_noop("Changed what webhook %(number)s is sent")


class WebhookTested(WebhookEvent):
    action = "webhook.tested"
    title = gettext_noop("Sent a test to webhook %(number)s")


class WebhookStopped(WebhookEvent):
    action = "webhook.stopped"
    title = gettext_noop("Stopped webhook %(number)s")
    why: str  # A `Receiver.Stopped`.


class WebhookResumed(WebhookEvent):
    action = "webhook.resumed"
    title = gettext_noop("Resumed webhook %(number)s")


class WebhookRemoved(WebhookEvent):
    action = "webhook.removed"
    title = gettext_noop("Removed webhook %(number)s")
