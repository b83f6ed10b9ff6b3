from typing import Any

from django.core.management import CommandParser

from ladder.actions.keys import create_key
from laureate.ops.commands import SiteCommand, ladder_called


class Command(SiteCommand):
    help = "Make a key for the API, and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="what the change log calls the key")
        parser.add_argument(
            "--ladder",
            action="append",
            required=True,
            metavar="SLUG",
            help="a ladder that the key may write to; repeat it for more",
        )

    def handle(self, name: str, ladder: str | list[str], **options: Any) -> None:
        slugs = [ladder] if isinstance(ladder, str) else ladder  # `call_command` may pass one.
        _key, secret = create_key(name, [ladder_called(slug) for slug in slugs], by=None)
        self.stdout.write(secret)
