"""Taking what was erased out of SQLite's files as well.

`secure_delete` blanks a row where it stands. Older copies stay in the WAL until that is emptied,
and in the unused parts of pages until a VACUUM. Two empty files note that these are due, because
a note in the database would itself fill the WAL again.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.db import connection, transaction

from core.disk import has_room_for
from core.sqlite3.turns import Connection

# A VACUUM keeps writers waiting, so a larger database has at most one a day.
QUICK_VACUUM_BYTES = 32 * 2**20
BETWEEN_SLOW_VACUUMS = timedelta(days=1)
VACUUM_DUE, EMPTYING_DUE = "-vacuum-due", "-emptying-due"


def _file(ending: str = "") -> Path:
    return Path(f"{connection.settings_dict['NAME']}{ending}")


def scrub_soon() -> None:
    """Call this in the transaction that erases something, if there is one."""
    if connection.vendor != "sqlite":
        return
    for note in (_file(VACUUM_DUE), _file(EMPTYING_DUE)):
        if not note.exists():
            note.touch()
    transaction.on_commit(_empty_wal, robust=True)


def scrub_if_due() -> None:
    """For a sweep, which so tries again until no reader needs the WAL."""
    if connection.vendor != "sqlite":
        return
    if _vacuum_is_due():
        with _turn() as database:
            _file(VACUUM_DUE).touch()  # A slow one that fails is not tried again at once.
            _file(EMPTYING_DUE).touch()
            database.execute("VACUUM")
            _file(VACUUM_DUE).unlink()
    if _file(EMPTYING_DUE).exists():
        _empty_wal()


def _vacuum_is_due() -> bool:
    try:
        waited = timedelta(seconds=time.time() - _file(VACUUM_DUE).stat().st_mtime)
    except FileNotFoundError:
        return False
    size = _file().stat().st_size
    return (size <= QUICK_VACUUM_BYTES or waited > BETWEEN_SLOW_VACUUMS) and has_room_for(2 * size)


def _empty_wal() -> None:
    with _turn() as database:
        if database.empty_wal():
            _file(EMPTYING_DUE).unlink(missing_ok=True)


@contextmanager
def _turn() -> Iterator[Connection]:
    """No erasure can come between the work and the removal of its note."""
    connection.ensure_connection()
    database: Connection = connection.connection
    with connection.wrap_database_errors:
        database.take_turn()
        try:
            yield database
        finally:
            database.end_turn()
