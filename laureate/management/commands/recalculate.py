import time
from typing import Any

from django.core.management import CommandError, CommandParser

from desk.honours.refreshing import forget_honours
from ladder.models import Ladder
from ladder.replay.audit import audit
from ladder.replay.scheduling import recalculate
from laureate.ops.commands import SiteCommand, ladder_called


class Command(SiteCommand):
    help = "Replay a ladder, or all of them, from the first game."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", nargs="?")
        parser.add_argument(
            "--check",
            action="store_true",
            help="write nothing, and fail if the stored numbers differ",
        )

    def handle(self, slug: str | None, check: bool, **options: Any) -> None:
        problems = []
        if not check:
            forget_honours()
        for ladder in [ladder_called(slug)] if slug else Ladder.objects.all():
            if not check:
                started = time.perf_counter()
                recalculate(ladder)
                ladder.refresh_from_db()
                seconds = time.perf_counter() - started
                self.stdout.write(f"{ladder.slug}: {ladder.game_count:,} games in {seconds:.2f} s")
            elif found := audit(ladder):
                problems.append(f"{ladder.slug} differs from a fresh replay: {'; '.join(found)}.")
            else:
                self.stdout.write(f"{ladder.slug}: every stored number is right")
        if problems:
            raise CommandError("\n".join(problems))
