"""How connections to the embedded database share it."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import active_count

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.core.cache import cache
from django.db import IntegrityError, OperationalError, connection

from core.file_locks import open_lock, try_lock
from core.locks import snapshot, write_lock
from core.models import Job, Revision
from core.sqlite3 import turns
from players.models import Logo
from tests.laureate.ops.servers import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def fresh_connection(transactional_db):
    connection.close()


def beside_database(ending=""):
    return Path(f"{connection.settings_dict['NAME']}{ending}")


def is_locked(ending="-writer"):
    with open_lock(beside_database(ending)) as file:
        return not try_lock(file)


def in_own_connection(work, *arguments):
    with closing(connection):
        return work(*arguments)


def write(part):
    Revision.objects.create(part=part)


def write_megabytes(count):
    Logo.objects.create(image=bytes(count * 2**20))


def reader():
    """Another connection, with a snapshot open."""
    other = sqlite3.connect(beside_database(), isolation_level=None)
    other.execute("BEGIN")
    other.execute("SELECT * FROM sqlite_master").fetchall()
    return closing(other)


def test_a_writer_who_asks_again_goes_behind_one_who_waits():
    with ThreadPoolExecutor() as pool:
        for number in range(10):
            with write_lock():
                pool.submit(in_own_connection, write, f"waiter {number}")
                wait_until(lambda: is_locked("-writer-next"), "the other writer is in line")
            with write_lock():
                assert Revision.objects.filter(part=f"waiter {number}").exists()


@pytest.mark.parametrize(
    "work",
    [
        lambda: SessionStore().create(),
        lambda: cache.set("key", "value"),
        lambda: Job.objects.create(name="job"),
        lambda: Job.objects.update(percent=5),
        lambda: Logo.objects.create(image=b""),
        lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)"),
    ],
    ids=["session", "cache", "job", "progress", "returning", "checkpoint"],
)
def test_every_kind_of_write_queues(work):
    with ThreadPoolExecutor() as pool:
        with write_lock():
            done = pool.submit(in_own_connection, work)
            wait_until(lambda: is_locked("-writer-next"), "the other writer is in line")
        done.result()
    assert not is_locked()


def test_a_write_that_returns_rows_is_committed_within_its_turn():
    cursor = connection.cursor()
    cursor.execute("INSERT INTO ladder_revision VALUES ('a', 1), ('b', 2) RETURNING number")
    with reader() as other:
        assert other.execute("SELECT count(*) FROM ladder_revision").fetchone() == (2,)
    assert sorted(cursor) == [(1,), (2,)]


def test_readers_wait_for_nobody():
    def read():
        with snapshot():
            return Revision.objects.count()

    with ThreadPoolExecutor() as pool, write_lock():
        write("unseen")
        assert pool.submit(in_own_connection, read).result() == 0


def test_a_failed_write_or_a_closed_connection_ends_its_turn():
    write("once")
    with pytest.raises(IntegrityError):
        write("once")
    assert not is_locked()
    with pytest.raises(IntegrityError), write_lock():
        write("once")
    assert not is_locked()
    with write_lock():
        assert is_locked()
        connection.close()
        assert not is_locked()


def test_a_writer_gives_up_in_the_end_and_is_then_in_nobodys_way(monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
    threads = active_count()
    with open_lock(beside_database("-writer")) as stuck:
        assert try_lock(stuck)
        with pytest.raises(OperationalError, match="locked"):
            write("late")
    wait_until(lambda: active_count() <= threads, "the abandoned wait ends")
    write("late")


def test_checkpoints_happen_only_within_a_turn():
    checkpoints = []
    connection.ensure_connection()
    connection.connection.set_trace_callback(
        lambda sql: "wal_checkpoint" in sql and checkpoints.append(is_locked())
    )
    write_megabytes(5)
    assert checkpoints == [True]
    assert connection.cursor().execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)


def test_closing_does_not_checkpoint_while_another_connection_is_open():
    with reader() as other:
        other.execute("COMMIT")
        write("in the WAL")
        written_at = beside_database().stat().st_mtime_ns
        connection.close()
        assert beside_database().stat().st_mtime_ns == written_at
    assert not beside_database("-wal").exists()


def test_the_wal_stays_short():
    for _ in range(20):
        write_megabytes(1)
        assert beside_database("-wal").stat().st_size < turns.USUAL_WAL_BYTES + 2 * 2**20


def test_the_wal_is_cut_back_once_a_slow_reader_has_gone(monkeypatch):
    monkeypatch.setattr(turns, "MILLISECONDS_FOR_READERS", 1)
    with reader():
        write_megabytes(17)
        assert beside_database("-wal").stat().st_size > turns.LONG_WAL_BYTES
    write("checkpoints")
    write("starts again")
    assert beside_database("-wal").stat().st_size <= turns.USUAL_WAL_BYTES


def test_every_commit_is_synced():
    assert connection.cursor().execute("PRAGMA synchronous").fetchone() == (2,)
