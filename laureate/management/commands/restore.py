from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from laureate.ops.backups import restore
from laureate.ops.commands import failures_explained, migrate_if_needed


class Command(BaseCommand):
    help = "Fill an empty site from a file that backup made."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        with failures_explained(file):
            restore(file)
            migrate_if_needed()
        self.stdout.write(f"Restored from {file}.")
