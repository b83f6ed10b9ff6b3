"""The demo's webhook. It is stopped, and its address is reserved for examples."""

from announcing.models import Receiver
from announcing.topics import USUAL_TOPICS
from announcing.webhooks import add_webhook, stop_webhook
from ladder.models import Ladder


def connect_scoreboard() -> None:
    ladder = Ladder.objects.get(slug="table-football")
    webhook = add_webhook("https://scoreboard.example/laureate", ladder, USUAL_TOPICS, by=None)
    stop_webhook(webhook, Receiver.Stopped.BY_HAND, by=None)
