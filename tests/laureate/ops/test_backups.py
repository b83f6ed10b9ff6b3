import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.conftest import require_program
from tests.laureate.ops.site import Site

pytestmark = pytest.mark.processes

SIGN_IN = """
from django.contrib.sessions.backends.db import SessionStore
from django.core.cache import cache
SessionStore().create()
cache.set("attempts", 1)
"""


@pytest.fixture(scope="module")
def backup(league):
    """Taken while results arrive. It comes with the ids that were accepted before it began."""
    file, earlier = league.site.folder / "club's backup", list(league.accepted["east"])
    league.site.python(SIGN_IN)
    with ThreadPoolExecutor() as pool:
        taking = pool.submit(league.site.command, "backup", file)
        for number in range(500):
            if not taking.done():
                league.post("east", late=number % 10 == 9)
        taking.result()
    return file, earlier


def test_a_backup_of_a_live_site_restores_to_a_working_one(league, backup, new_site):
    file, earlier = backup
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    copy = new_site()
    copy.command("migrate")  # As if its owner had started it once.
    copy.command("restore", file)
    restored = copy.query("SELECT id FROM ladder_game WHERE ladder_id = 1 ORDER BY id")
    assert restored == sorted(league.accepted["east"])[: len(restored)]
    assert len(restored) >= len(earlier)
    for table in ("django_session", "cache"):
        assert league.site.query(f"SELECT 1 FROM {table}")
        assert not copy.query(f"SELECT 1 FROM {table}")

    heir = league.moved_to(copy, east=restored)
    with copy.running():
        heir.post("west", late=True)
        heir.assert_whole()


def test_a_restore_never_overwrites_a_site(league, backup):
    assert "already holds" in league.site.attempt("restore", backup[0]).stderr
    league.assert_whole()


def test_a_damaged_backup_is_refused_and_a_good_one_still_fits(backup, new_site):
    site, content = new_site(), backup[0].read_bytes()
    for bad in (b"player,rating\n", content[: len(content) // 2]):
        (site.folder / "bad").write_bytes(bad)
        assert site.attempt("restore", "bad").stderr.startswith("CommandError")
    site.command("restore", backup[0])
    assert site.query("SELECT slug FROM ladder_ladder ORDER BY id") == ["east", "west"]


def test_the_wrong_site_does_not_replace_a_good_backup(new_site):
    site = new_site()
    (site.folder / "nightly").write_text("good")
    assert "nothing to back up" in site.attempt("backup", "nightly").stderr
    assert (site.folder / "nightly").read_text() == "good"


@pytest.mark.parametrize(
    ("target", "reason"),
    [("data/secret_key", "cannot take the place"), ("no/such/folder", "No such file")],
)
def test_a_wrong_target_is_explained(league, target, reason):
    assert reason in league.site.attempt("backup", target).stderr


def test_a_restore_leaves_out_settings_that_only_a_newer_client_knows(postgres, tmp_path):
    first, second = (
        Site(tmp_path / name, DATABASE_URL=postgres.new_database()) for name in ("one", "two")
    )
    first.command("create_ladder", "chess", "--preset=duel")
    first.command("backup", tmp_path / "backup")
    newer = tmp_path / "pg_restore"
    newer.write_text(
        f'#!/bin/sh\n{require_program("pg_restore")} "$@" &&\n'
        "sed -i 's/^SET lock_timeout.*/&\\nSET later_timeout = 0;/' \"${3#--file=}\" &&\n"
        'grep -q later_timeout "${3#--file=}"'
    )
    newer.chmod(0o700)
    second.environment["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    second.command("restore", tmp_path / "backup")
    assert second.query("SELECT slug FROM ladder_ladder") == ["chess"]
