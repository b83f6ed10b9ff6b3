from typing import Any

from django.core.management import CommandParser

from announcing.topics import PUBLIC_TOPICS, TOPICS
from announcing.webhooks import add_webhook
from laureate.ops.commands import SiteCommand, ladder_called


class Command(SiteCommand):
    help = "Send events to any address, and print the signing secret. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", metavar="URL")
        parser.add_argument("--ladder", metavar="SLUG", help="(default: the whole site)")
        parser.add_argument(
            "--events", nargs="+", choices=TOPICS, help="(default: all that are public)"
        )

    def handle(
        self, url: str, ladder: str | None, events: list[str] | None, **options: Any
    ) -> None:
        chosen = None if ladder is None else ladder_called(ladder)
        webhook = add_webhook(url, chosen, events or PUBLIC_TOPICS, by=None)
        if webhook.secret:
            self.stdout.write(webhook.secret)
