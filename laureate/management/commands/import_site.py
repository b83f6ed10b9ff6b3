from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from desk.exports.whole_site import import_site
from ladder.models import Ladder
from laureate.ops.commands import SiteCommand, failures_explained


class Command(SiteCommand):
    help = "Fill an empty site from a file that export_site wrote."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        with failures_explained(file), file.open("rb") as opened:
            import_site(opened)
        self.stdout.write(f"Imported {file}.")
        for ladder in Ladder.objects.all():
            self.stdout.write(f"  {ladder.slug}: {ladder.game_count:,} games")
