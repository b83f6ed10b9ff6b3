from typing import Any

from django.core.management import CommandError, CommandParser

from ladder.actions.ladders import create_ladder
from ladder.presets import PRESETS
from laureate.ops.commands import SiteCommand


class Command(SiteCommand):
    help = "Create a ladder from a preset."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the ladder's address, as in /ladders/SLUG/")
        parser.add_argument("--preset", required=True, choices=PRESETS)
        parser.add_argument(
            "--title", default="", help="the game; ladders that share it are shown together"
        )
        parser.add_argument("--language", default="")
        parser.add_argument("--board", default="")
        parser.add_argument(
            "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting"
        )

    def handle(self, slug: str, preset: str, **options: Any) -> None:
        for setting in options["set"]:
            if "=" not in setting:
                raise CommandError(f"--set takes NAME=VALUE, not “{setting}”.")
        ladder = create_ladder(
            slug,
            preset,
            title=options["title"],
            language=options["language"],
            board=options["board"],
            settings=dict(setting.split("=", 1) for setting in options["set"]),
            by=None,
        )
        self.stdout.write(f"Created {ladder} at /ladders/{slug}/")
