"""The backups that an embedded site makes by itself: one a day, and one before it is migrated."""

import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from core.disk import has_room_for
from core.locks import exclusive
from core.refusals import Refusal
from laureate.ops.backups.copying import DRAFT_PREFIX, back_up, site_is_empty

logger = logging.getLogger(__name__)

DAILY = "daily"
STAMP = "%Y-%m-%dT%H%M%SZ"
NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}Z)-(daily|before-migration-\d+)\.backup")
OVERDUE_AFTER = timedelta(days=1, hours=3)
LONGEST_BACKUP = timedelta(minutes=10)


class KeptBackup(NamedTuple):
    made_at: datetime  # From its name, since copying the folder changes its files' times.
    occasion: str
    path: Path

    @property
    def is_daily(self) -> bool:
        return self.occasion == DAILY

    @property
    def size(self) -> int:
        return self.path.stat().st_size


def days_kept() -> int:
    """0 if the site makes no backups by itself."""
    return settings.BACKUP_DAYS if connection.vendor == "sqlite" else 0


def backups_folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    return folder


def kept_backups() -> list[KeptBackup]:
    """The newest first. Files under other names are the owner's, and are left alone."""
    found = [
        KeptBackup(datetime.strptime(name[1], STAMP).replace(tzinfo=UTC), name[2], path)
        for path in backups_folder().glob("*.backup")
        if (name := NAME.fullmatch(path.name))
    ]
    return sorted(found, reverse=True)


def is_overdue() -> bool:
    limit = timezone.now() - OVERDUE_AFTER
    return bool(days_kept()) and not any(backup.made_at > limit for backup in kept_backups())


def is_failing() -> bool:
    """Whether a daily backup was begun a while ago, and none has been finished since."""
    try:
        begun_at = datetime.fromtimestamp(_unfinished_note().stat().st_mtime, UTC)
    except OSError:
        return False
    return bool(days_kept()) and timezone.now() - begun_at > LONGEST_BACKUP


def _unfinished_note() -> Path:
    """A file, since the database may be what is broken. It also outlasts a killed process."""
    return backups_folder() / ".daily-unfinished"


def keep_daily_backup() -> None:
    """Call this often. It acts once in each day of UTC, and again after a failure."""
    if not days_kept() or site_is_empty():
        return
    with _turn():
        days = {backup.made_at.date() for backup in kept_backups() if backup.is_daily}
        try:
            if timezone.now().date() not in days:
                with suppress(FileExistsError):
                    _unfinished_note().touch(exist_ok=False)
                _keep(DAILY)
            _unfinished_note().unlink(missing_ok=True)
        finally:
            _delete_expired()


def keep_backup_before_migrating() -> None:
    """An upgrade that fails at every start replaces its own backup, and so fills no disk."""
    if not days_kept():
        return
    occasion = f"before-migration-{len(MigrationRecorder(connection).applied_migrations()) + 1}"
    with _turn():
        _keep(occasion)
        for earlier in [backup for backup in kept_backups() if backup.occasion == occasion][1:]:
            earlier.path.unlink()


@contextmanager
def fresh_backup() -> Iterator[Path]:
    """One that is not kept."""
    with _turn(), TemporaryDirectory(dir=backups_folder(), prefix=DRAFT_PREFIX) as folder:
        path = Path(folder, f"{timezone.now():{STAMP}}.backup")
        back_up(path)
        yield path


@contextmanager
def _turn() -> Iterator[None]:
    with exclusive("backups", wait=True):
        backups_folder().mkdir(mode=0o700, exist_ok=True)
        for abandoned in backups_folder().glob(f"{DRAFT_PREFIX}*"):  # Its process was killed.
            shutil.rmtree(abandoned)
        yield


def _keep(occasion: str) -> None:
    _make_room()
    path = backups_folder() / f"{timezone.now():{STAMP}}-{occasion}.backup"
    back_up(path)
    logger.info("Backed up to %s", path)


def _make_room() -> None:
    """For the backup, and as much again for the site. The oldest go, but never the last."""
    needed = 2 * Path(connection.settings_dict["NAME"]).stat().st_size
    spare = kept_backups()[1:]
    if not has_room_for(needed - sum(backup.size for backup in spare)):
        raise Refusal(f"The disk has no room for a backup, which needs {needed // 10**6 + 1} MB.")
    while spare and not has_room_for(needed):
        oldest = spare.pop().path
        logger.warning("The disk is nearly full, so %s is deleted early.", oldest)
        oldest.unlink()


def _delete_expired() -> None:
    """The newest stays, however old it is."""
    limit = timezone.now() - timedelta(days=days_kept())
    for backup in kept_backups()[1:]:
        if backup.made_at < limit:
            backup.path.unlink()
