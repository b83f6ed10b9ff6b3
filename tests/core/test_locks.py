"""Transactions, on whichever database the tests run on."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from core.locks import snapshot, snapshot_after, write_lock
from core.models import Revision

pytestmark = pytest.mark.django_db(transaction=True)


def write(part):
    with write_lock():
        Revision.objects.create(part=part)


def elsewhere(work, *arguments):
    def in_own_connection():
        with closing(connection):
            work(*arguments)

    with ThreadPoolExecutor() as pool:
        pool.submit(in_own_connection).result(timeout=10)


def written():
    return set(Revision.objects.values_list("part", flat=True))


def test_a_snapshot_sees_one_moment_and_the_next_write_sees_the_present():
    with snapshot():
        assert written() == set()
        elsewhere(write, "theirs")
        assert written() == set()
    with write_lock():
        assert written() == {"theirs"}


def test_the_snapshot_after_a_write_shows_nothing_of_the_next_writers():
    with snapshot_after(lambda: write("mine")):
        elsewhere(write, "theirs")
        assert written() == {"mine"}


def test_a_write_that_fails_within_another_is_undone_alone():
    @write_lock()
    def fail():
        write("failed")
        raise LookupError

    with write_lock():
        write("before")
        with pytest.raises(LookupError):
            fail()
        write("after")
    assert written() == {"before", "after"}


def test_a_failed_write_keeps_nobody_waiting():
    with pytest.raises(ZeroDivisionError), snapshot_after(lambda: 1 / 0):
        pass
    elsewhere(write, "theirs")
    assert written() == {"theirs"}
