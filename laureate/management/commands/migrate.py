from typing import Any

from django.core.management import CommandError, CommandParser
from django.core.management.commands import migrate
from django.db import DatabaseError

from core.refusals import Refusal
from core.sqlite3.scrubbing import scrub_soon
from laureate.ops.backups.copying import site_is_empty
from laureate.ops.backups.kept import keep_backup_before_migrating


class Command(migrate.Command):
    """Django's own command, with a backup before the first change that it makes."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--no-backup",
            action="store_false",
            dest="backup",
            help="Does not back up the embedded database first.",
        )

    def handle(self, *args: Any, backup: bool, **options: Any) -> None:
        self.wants_backup, self.has_begun = backup, False
        super().handle(*args, **options)

    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        if action in ("apply_start", "unapply_start") and not self.has_begun:
            self.has_begun = True
            if not site_is_empty():
                self.prepare()
        super().migration_progress_callback(action, *args, **kwargs)

    def prepare(self) -> None:
        try:
            if self.wants_backup:
                keep_backup_before_migrating()
        except (Refusal, OSError, DatabaseError) as error:
            raise CommandError(
                f"Nothing was migrated, because the backup failed: {error}\n"
                "To go on without one, run migrate --no-backup."
            ) from error
        scrub_soon()  # An older version may have left erased names in the file.
