from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from core.locks import exclusive
from core.refusals import Refusal
from ladder.models import Ladder
from laureate.ops.secret_key import adopt_shared_secret_key
from players.models import Club


def migrate_if_needed() -> None:
    def is_behind() -> bool:
        executor = MigrationExecutor(connection)
        return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))

    if is_behind():
        with exclusive("migrations", wait=True):
            call_command("migrate", verbosity=0, interactive=False)
    adopt_shared_secret_key()


class SiteCommand(BaseCommand):
    """Works on a new site, keeps the club's time, and reports refusals without a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        migrate_if_needed()
        try:
            with timezone.override(Club.current().zone):
                return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal


def ladder_called(slug: str) -> Ladder:
    ladder = Ladder.objects.filter(slug=slug).first()
    if ladder is None:
        known = ", ".join(Ladder.objects.values_list("slug", flat=True))
        advice = f"There are: {known}." if known else "Make one with create_ladder."
        raise CommandError(f"There is no ladder “{slug}”. {advice}")
    return ladder


class FileCommand(BaseCommand):
    """Copies the whole site to a file or from one, and explains a failure without a traceback."""

    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> str:
        try:
            return self.copy(file)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from error

    def copy(self, file: Path) -> str:
        """Returns what to print."""
        raise NotImplementedError
