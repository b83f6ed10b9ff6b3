"""The three ways to hold the database. Each behaves alike on SQLite and PostgreSQL."""

import fcntl
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, transaction

WRITERS_LOCK = 0


def _select(sql: str, *params: int) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {sql}", params)
        return cursor.fetchone()[0]


@contextmanager
def write_lock() -> Iterator[None]:
    """A transaction in which nobody else writes to the record.

    SQLite has one writer anyway. Taking turns on PostgreSQL too rules out deadlocks and races
    between checking and writing, and commits the change log in the order of its ids.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            _select("pg_advisory_xact_lock(%s)", WRITERS_LOCK)
        yield


@contextmanager
def snapshot() -> Iterator[None]:
    """A read-only transaction that sees one moment, and keeps no writer waiting."""
    if connection.in_atomic_block:
        yield
        return
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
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
def exclusive(name: str, *, wait: bool = False) -> Iterator[bool]:
    """Yields whether this process now has `name` to itself. A killed process lets go at once."""
    if connection.vendor == "postgresql":
        key = zlib.crc32(name.encode()) + 1
        if wait:
            _select("pg_advisory_lock(%s)", key)
        acquired = wait or _select("pg_try_advisory_lock(%s)", key)
        try:
            yield acquired
        finally:
            if acquired and connection.is_usable():
                _select("pg_advisory_unlock(%s)", key)
        return

    locks = settings.DATA_DIR / "locks"
    locks.mkdir(exist_ok=True)
    with (locks / name).open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            acquired = True
        except BlockingIOError:
            acquired = False
        yield acquired


def remove_lock_files(names: Iterable[str]) -> None:
    """Only for names that guard nothing any more: a holder would not notice."""
    for name in names:
        (settings.DATA_DIR / "locks" / name).unlink(missing_ok=True)


# SQLite's waiting writers look again every tenth of a second.
SECONDS_BETWEEN_TURNS = 0.11


def pause_for_other_writers() -> None:
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(SECONDS_BETWEEN_TURNS)


T = TypeVar("T")


def in_turns(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """Slices of a long write, between which other writers get their turn."""
    for start in range(0, len(items), size):
        if start:
            pause_for_other_writers()
        yield items[start : start + size]
