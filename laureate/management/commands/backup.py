from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.template.defaultfilters import filesizeformat

from laureate.ops.backups import back_up
from laureate.ops.commands import failures_explained


class Command(BaseCommand):
    """Not a SiteCommand: a backup taken before an upgrade must not migrate first."""

    help = "Copy the whole database to a file, while the site runs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        with failures_explained(file):
            back_up(file)
        self.stdout.write(f"Backed up to {file} ({filesizeformat(file.stat().st_size)}).")
