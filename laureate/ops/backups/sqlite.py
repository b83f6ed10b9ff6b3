"""On SQLite, a backup is a database."""

import shutil
import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connection

from core.refusals import Refusal
from ladder.models import Ladder

OPENING = b"SQLite format 3\0"
WRITE_VERSION_AT, WAL_VERSION = 18, 2  # https://sqlite.org/fileformat.html#the_database_header
CHECKING_CACHE_KB = 32 * 1024


def dump(draft: Path, left_empty: Collection[str]) -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(draft)])
    with closing(sqlite3.connect(draft, isolation_level=None)) as copy:
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON")
        for table in left_empty:
            copy.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        if damage := _damage_in(copy):
            raise Refusal(f"The database is damaged, so no backup was made: {damage}")


def load(source: Path) -> None:
    """Works on copies, because opening a database with its log changes both."""
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restore-") as folder:
        before = _files_of(source)
        for file in before:
            shutil.copyfile(file, Path(folder, file.name))
        if _files_of(source) != before:
            raise Refusal(f"{source} is in use. Stop its site, or make a backup of that.")
        with closing(sqlite3.connect(Path(folder, source.name))) as copy:
            if damage := _damage_in(copy):
                raise Refusal(f"{source} is damaged, or not one of Laureate’s backups: {damage}")
            connection.connection.take_turn()
            try:
                copy.backup(connection.connection)
            finally:
                connection.connection.end_turn()


def _files_of(database: Path) -> dict[Path, tuple[int, int]]:
    """With their sizes and times. A copied data folder has its latest results in the log.

    A backup never has a log of that kind, so one beside it is left from another database.
    """
    with database.open("rb") as file:
        uses_wal = file.read(WRITE_VERSION_AT + 1)[-1] == WAL_VERSION
    log = Path(f"{database}-wal" if uses_wal else f"{database}-journal")
    found = {path: path.stat() for path in (database, log) if path.exists()}
    return {path: (status.st_size, status.st_mtime_ns) for path, status in found.items()}


def _damage_in(copy: sqlite3.Connection) -> str:
    try:
        copy.execute(f"PRAGMA cache_size = -{CHECKING_CACHE_KB}")
        copy.execute(f"SELECT 1 FROM {Ladder._meta.db_table}")
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        return str(error)
    return "" if verdict == "ok" else verdict
