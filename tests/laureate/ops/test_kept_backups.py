"""The embedded database's own backups, and restoring from a copied data folder."""

import shutil
import sqlite3
import stat
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from laureate.ops.backups import kept
from laureate.ops.backups.kept import backups_folder, kept_backups
from laureate.tasks import back_up_daily
from tests.builders import PASSWORD, make_account, make_ladder, play
from tests.laureate.ops.site import Site

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


@pytest.fixture
def ladder():
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    return ladder


@pytest.fixture
def one_migration_behind(ladder):
    call_command("migrate", "sessions", "zero", "--no-backup", verbosity=0)
    yield
    call_command("migrate", "--no-backup", verbosity=0)


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def count_in(file, rows="ladder_game"):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def test_there_is_one_backup_a_day_for_a_week(ladder):
    for day in range(10):
        with later(days=day, seconds=day):
            back_up_daily()
            play(ladder, "Ann", "Bo")
            back_up_daily()
    assert [count_in(backup.path) for backup in kept_backups()] == [10, 9, 8, 7, 6, 5, 4]
    assert stat.S_IMODE(kept_backups()[0].path.stat().st_mode) == 0o600


def test_an_empty_site_makes_none_and_nor_does_one_that_is_told_not_to(settings):
    back_up_daily()
    make_ladder()
    settings.BACKUP_DAYS = 0
    back_up_daily()
    assert kept_backups() == []


def test_only_the_sites_own_leftovers_are_cleared_away(ladder):
    (backups_folder() / ".backup-killed").mkdir(parents=True)
    (backups_folder() / "mine.backup").touch()
    back_up_daily()
    assert {*backups_folder().iterdir()} == {
        backups_folder() / "mine.backup",
        kept_backups()[0].path,
    }


def test_a_damaged_database_never_displaces_the_last_good_backup(ladder, caplog):
    back_up_daily()
    good = kept_backups()
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA ignore_check_constraints = ON")
        cursor.execute("UPDATE ladder_game SET k = -1")
        cursor.execute("PRAGMA ignore_check_constraints = OFF")
    with later(days=30):
        back_up_daily()
    assert "The database is damaged" in caplog.text
    assert kept_backups() == good


def test_a_failing_backup_is_reported_until_one_succeeds(ladder, client, monkeypatch):
    def reports():
        health = client.get("/health/")
        is_on_desk = "The daily backup has failed" in client.get("/desk/").text
        return health.status_code, health.json()["status"], is_on_desk

    client.force_login(make_account("root", admin=True))
    with monkeypatch.context() as patch:
        patch.setattr(kept, "has_room_for", lambda size: False)
        back_up_daily()
    assert reports() == (200, "ok", False)  # It might still be running.
    with later(hours=1):
        assert reports() == (503, "backup_failing", True)
        back_up_daily()
        assert reports() == (200, "ok", False)


def test_on_a_crowded_disk_the_oldest_make_way(ladder, monkeypatch):
    for day in range(3):
        with later(days=day):
            back_up_daily()
    newest = kept_backups()[0]
    free_with_one = 2 * Path(connection.settings_dict["NAME"]).stat().st_size
    monkeypatch.setattr(
        kept,
        "has_room_for",
        lambda size: size <= free_with_one - sum(each.size for each in kept_backups()[1:]),
    )
    with later(days=3):
        back_up_daily()
    assert kept_backups()[1:] == [newest]


def test_a_backup_holds_no_trace_of_a_session(ladder, client):
    client.force_login(make_account("ada"))
    back_up_daily()
    assert Session.objects.get().pk.encode() not in kept_backups()[0].path.read_bytes()


def test_migrating_takes_a_backup_first_and_only_if_there_is_work(one_migration_behind):
    call_command("migrate", "--plan", verbosity=0)
    assert kept_backups() == []
    call_command("migrate", verbosity=0)
    with later(minutes=1):
        call_command("migrate", verbosity=0)
    [backup] = kept_backups()
    assert count_in(backup.path) == 1
    assert count_in(backup.path, "django_migrations WHERE app = 'sessions'") == 0


def test_nothing_is_migrated_if_the_backup_fails(one_migration_behind, monkeypatch):
    monkeypatch.setattr(kept, "has_room_for", lambda size: False)
    with pytest.raises(CommandError, match="no room for a backup"):
        call_command("migrate", verbosity=0)
    assert not MigrationRecorder(connection).migration_qs.filter(app="sessions").exists()


def test_the_administrator_downloads_a_kept_or_a_fresh_backup(ladder, client, tmp_path):
    client.force_login(make_account("root", admin=True))
    assert "no backup from the last day" in client.get("/desk/backups/").text
    back_up_daily()
    play(ladder, "Cy", "Di")
    address = f"/desk/backups/{kept_backups()[0].path.stem}/"
    assert address in client.get("/desk/backups/").text
    client.post(client.get(address).url, {"password": PASSWORD})
    for each, games in ((address, 1), ("/desk/backups/fresh.backup", 2)):
        (tmp_path / "download").write_bytes(client.get(each).getvalue())
        assert count_in(tmp_path / "download") == games
    assert len([*backups_folder().iterdir()]) == 1
    assert client.get("/desk/backups/secret_key/").status_code == 404


@pytest.mark.processes
def test_a_copied_database_is_restored_with_the_games_in_its_wal(ladder, tmp_path):
    connection.connection.empty_wal()
    play(ladder, "Cy", "Di")
    copies = [tmp_path / "copy", tmp_path / "copy-wal"]
    for copy, ending in zip(copies, ("", "-wal"), strict=True):
        shutil.copyfile(f"{connection.settings_dict['NAME']}{ending}", copy)
    before = [copy.read_bytes() for copy in copies]
    site = Site(tmp_path / "new")
    site.command("restore", copies[0])
    assert site.query("SELECT count(*) FROM ladder_game") == [2]
    assert [copy.read_bytes() for copy in copies] == before
