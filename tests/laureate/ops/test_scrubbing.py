"""What is erased leaves the embedded database's files too."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from core.sqlite3 import scrubbing, turns
from desk.erasing import erase_account, erase_player
from laureate.tasks import scrub
from tests.builders import make_account, make_ladder, play, player

pytestmark = pytest.mark.django_db(transaction=True)


def files_hold(word):
    database = Path(connection.settings_dict["NAME"])
    files = database.parent.glob(f"{database.name}*")
    return any(word in file.read_bytes().lower() for file in files if file.name[-4:] != "-shm")


@pytest.fixture
def zebedee():
    play(make_ladder(), "Zebedee", "Bo")
    assert files_hold(b"zebedee")
    return player("Zebedee")


@pytest.fixture
def in_free_pages(zebedee):
    """As an older version leaves a name, on a build of SQLite that blanks nothing."""
    connection.connection.execute("PRAGMA secure_delete = OFF")
    connection.connection.execute("CREATE TABLE old AS SELECT printf('%.99999c', '.') || 'Zebedee'")
    connection.connection.execute("DROP TABLE old")
    connection.close()


def test_an_erased_name_is_in_no_file(zebedee, in_free_pages):
    erase_player(zebedee, by=None)
    scrub()
    assert not files_hold(b"zebedee")


def test_nor_is_a_deleted_account():
    account = make_account("quentin")
    assert files_hold(b"quentin")
    erase_account(account)
    assert not files_hold(b"quentin")


def test_a_reader_only_puts_it_off(zebedee, monkeypatch):
    monkeypatch.setattr(turns, "MILLISECONDS_FOR_READERS", 1)
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.executescript("BEGIN; SELECT * FROM players_name")
        erase_player(zebedee, by=None)
        scrub()
        assert files_hold(b"zebedee")
        reader.rollback()
        scrub()
        assert not files_hold(b"zebedee")


def test_a_large_database_is_rewritten_a_day_later(zebedee, in_free_pages, monkeypatch):
    monkeypatch.setattr(scrubbing, "QUICK_VACUUM_BYTES", 0)
    erase_player(zebedee, by=None)
    scrub()
    assert files_hold(b"zebedee")
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        scrub()
    assert not files_hold(b"zebedee")
