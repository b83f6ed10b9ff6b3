"""The ways to hold the database. Each behaves alike on SQLite and PostgreSQL."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, transaction

from core.database import database
from core.file_locks import open_lock, try_lock, wait_for_lock

WRITERS_LOCK = 0

T = TypeVar("T")


def _select(sql: str, *params: int) -> Any:
    with database().statement_cursor() as cursor:
        cursor.execute(f"SELECT {sql}", params)
        return cursor.fetchone()[0]


@contextmanager
def write_lock() -> Iterator[None]:
    """A transaction in which nobody else writes to the record.

    On SQLite every write queues (`core.sqlite3`). Taking turns on PostgreSQL too rules out
    deadlocks and races between checking and writing, and commits the log in the order of its ids.
    """
    with transaction.atomic():
        if connection.vendor != "postgresql" or database().has_writers_lock:
            yield
            return
        _select("pg_advisory_xact_lock($1)", WRITERS_LOCK)
        with database().noting_writers_lock():
            yield


@contextmanager
def snapshot() -> Iterator[None]:
    """A read-only transaction that sees one moment, and keeps no writer waiting."""
    if connection.in_atomic_block:
        yield
        return
    if connection.vendor == "postgresql":
        with database().beginning_with_snapshots(), transaction.atomic():
            yield
        return
    sqlite: Any = connection
    sqlite.ensure_connection()
    usual_mode, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
    try:
        with transaction.atomic():
            yield
    finally:
        sqlite.transaction_mode = usual_mode


@contextmanager
def snapshot_after(write: Callable[[], T]) -> Iterator[T]:
    """Calls `write` within `write_lock`, and yields its result in a snapshot of what it left.

    The next writer need not wait while a reply is made, and the reply shows nothing of theirs.
    """
    if connection.in_atomic_block:
        with write_lock():
            yield write()
        return
    with ExitStack() as reading:
        with _between_writers():
            with write_lock():
                result = write()
            reading.enter_context(snapshot())
            # Its first read fixes its moment. On PostgreSQL, that is the one which unlocks.
            if connection.vendor == "sqlite":
                _select("max(id) FROM django_migrations")
        yield result


@contextmanager
def _between_writers() -> Iterator[None]:
    """Keeps other writers waiting, beyond the end of a transaction."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with connection.wrap_database_errors, connection.connection.keeping_turn():
            yield
        return
    _select("pg_advisory_lock($1)", WRITERS_LOCK)
    try:
        with database().noting_writers_lock():
            yield
    finally:
        _select("pg_advisory_unlock($1)", WRITERS_LOCK)


@contextmanager
def exclusive(name: str, *, wait: bool = False) -> Iterator[bool]:
    """Yields whether this process now has `name` to itself. A killed process lets go at once."""
    if connection.vendor == "postgresql":
        key = zlib.crc32(name.encode()) + 1
        if wait:
            _select("pg_advisory_lock($1)", key)
        acquired = wait or _select("pg_try_advisory_lock($1)", key)
        try:
            yield acquired
        finally:
            if acquired and connection.is_usable():
                _select("pg_advisory_unlock($1)", key)
        return

    locks = settings.DATA_DIR / "locks"
    locks.mkdir(exist_ok=True)
    with open_lock(locks / name) as file:
        if wait:
            wait_for_lock(file)
        yield wait or try_lock(file)


def remove_lock_files(names: Iterable[str]) -> None:
    """Only for names that guard nothing any more: a holder would not notice."""
    for name in names:
        (settings.DATA_DIR / "locks" / name).unlink(missing_ok=True)
