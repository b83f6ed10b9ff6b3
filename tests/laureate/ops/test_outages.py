"""A full disk, a folder that cannot be written, and systems that the site cannot run on."""

import errno
import os
import shutil
import sys
from contextlib import contextmanager
from datetime import timedelta
from html.parser import HTMLParser

import pytest
import time_machine
from django.db import OperationalError, connection
from django.utils import timezone
from psycopg.errors import AdminShutdown, DiskFull

from core import disk
from core.jobs import job_called, run_job, start_job
from laureate.ops import environment, outages
from players.models import Player
from tests.builders import PASSWORD, make_account, make_ladder, play
from tests.laureate.ops.site import CHECKOUT, Site

pytestmark = pytest.mark.django_db

FULL = "The site’s disk is full"
ODD_NAME = 'Zed "Å" <b>'


@pytest.fixture
def ladder(client):
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    client.force_login(make_account("olga", organises=[ladder]))
    client.raise_request_exception = False
    return ladder


@pytest.fixture
def no_room(monkeypatch):
    usage = shutil.disk_usage("/")._replace(free=disk.LEAST_ROOM - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)


@contextmanager
def failing(statement, cause=DiskFull):
    """Statements with this text in them fail, by default as on PostgreSQL's full disk."""

    def execute(proceed, sql, *arguments):
        if statement in sql:
            raise OperationalError from cause()
        return proceed(sql, *arguments)

    with connection.execute_wrapper(execute):
        yield


def hidden_fields(page):
    fields = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            if (named := dict(attributes)).get("type") == "hidden":
                fields[named["name"]] = named["value"]

    Reader().feed(page.text)
    return fields


def test_health_tells_of_a_disk_that_is_nearly_full(client, no_room):
    report = client.get("/health/")
    assert (report.status_code, report.json()["status"]) == (503, "disk_full")
    assert client.get("/health/live/").status_code == 200


def test_health_tells_of_a_folder_that_cannot_be_written(client, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "gone"
    assert client.get("/health/").json()["status"] == "disk_unwritable"


def test_liveness_needs_no_database(client, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert client.get("/health/live/").json() == {"status": "alive"}


def test_a_form_that_meets_a_full_disk_can_be_sent_again(client, ladder):
    # This row is written last, when the view has already said that the player was added.
    with failing('INSERT INTO "ladder_submission"'):
        page = client.post("/desk/players/new/", {"name": ODD_NAME, "once": "1"})
    assert (page.status_code, FULL in page.text) == (503, True)
    assert "Added" not in client.get("/desk/").text
    for _click in range(2):
        client.post("/desk/players/new/", hidden_fields(page))
    assert Player.objects.filter(name=ODD_NAME).count() == 1


def test_a_form_is_also_kept_while_the_database_is_away(client, ladder):
    with failing("", AdminShutdown):
        page = client.post("/desk/players/new/", {"name": ODD_NAME})
    assert "The database is away" in page.text
    assert hidden_fields(page) == {"name": ODD_NAME}


def test_health_learns_for_a_minute_that_the_database_has_no_room(client, ladder):
    with failing("INSERT"):
        client.post("/desk/players/new/", {"name": "Cy"})
    assert client.get("/health/").json()["status"] == "disk_full"
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        assert client.get("/health/").json()["status"] == "ok"


def test_a_sign_in_blames_the_disk_and_does_not_repeat_its_password(client, no_room):
    with failing("INSERT"):
        page = client.post("/accounts/login/", {"login": "olga", "password": PASSWORD})
    assert FULL in page.text
    assert PASSWORD not in page.text


def test_a_file_without_room_is_refused_with_the_cells_that_were_pasted(client, ladder, no_room):
    page = client.post(f"/ladders/{ladder.slug}/import/", {"cells": "Ann,Bo,1-0"})
    assert "too full for this file" in page.text
    assert "Ann,Bo,1-0" in page.text


@job_called("fill the disk")
def fill_the_disk(job):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_job_tells_its_owner_of_a_full_disk():
    job = start_job("fill the disk", "Filling", owner=None)
    with pytest.raises(OSError, match="No space"):
        run_job(str(job.pk))
    job.refresh_from_db()
    assert FULL in job.error


@pytest.mark.processes
def test_a_command_that_cannot_write_says_so_in_one_line(tmp_path):
    limited = ("/bin/sh", "-c", 'ulimit -f 200; exec "$@"', "sh", *Site(tmp_path / "a").program)
    # Under this limit Python would leave bytecode that is cut short, and breaks later imports.
    site = Site(tmp_path / "b", limited, PYTHONDONTWRITEBYTECODE="1")
    done = site.attempt("create_ladder", "duel", "--preset=duel")
    (line,) = done.stderr.splitlines()
    assert "disk" in line


def test_a_read_only_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path)  # Root may do anything.
    with pytest.raises(PermissionError, match=f"cannot write to {tmp_path}$"):
        environment.private_database(tmp_path / "laureate.sqlite3")


def test_a_command_names_the_data_folder_when_a_file_in_it_is_closed(settings):
    error = PermissionError(errno.EACCES, "Permission denied", str(settings.DATA_DIR / "static"))
    with pytest.raises(SystemExit, match="The data folder cannot be"), outages.exiting_on_outage():
        raise error


@pytest.mark.processes
def test_windows_is_told_what_to_use(tmp_path):
    as_on_windows = (
        "import sys; sys.modules |= dict.fromkeys(['fcntl', 'grp', 'pwd', 'resource']);"
        "from laureate.cli import main; sys.platform = 'win32'; main()"
    )
    site = Site(tmp_path, (sys.executable, "-c", as_on_windows), PYTHONPATH=str(CHECKOUT))
    (line,) = site.attempt("up").stderr.splitlines()
    assert "WSL" in line
