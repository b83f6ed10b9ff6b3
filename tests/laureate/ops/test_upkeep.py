"""Health, logs and tidying."""

import logging
from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.core.management.sql import emit_post_migrate_signal
from django.db import OperationalError, connection
from django.urls import path
from django.utils import timezone

from core.jobs import job_called, start_job
from core.models import Job
from ladder.models import Ladder, StaleMark
from ladder.replay import engine
from ladder.replay.scheduling import catch_up_or_note_failure
from laureate.ops import logs, urls
from laureate.tasks import tidy
from players.models import Club
from tests.builders import make_account, make_ladder, work

pytestmark = pytest.mark.django_db


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


@job_called("nothing")
def nothing(job):
    return {}


def crash(request, secret):
    raise ZeroDivisionError


urlpatterns = [*urls.urlpatterns, path("reset/<secret>/", crash)]


@pytest.fixture
def stale():
    ladder = make_ladder("duel")
    StaleMark.objects.create(ladder=ladder)
    return ladder


def test_a_ladder_is_pending_at_first_and_stale_after_a_minute(client, stale):
    fresh = client.get("/health/")
    assert (fresh.status_code, fresh.json()["ladders"]) == (200, {"duel": "pending"})
    with later(minutes=2):
        late = client.get("/health/")
        assert (late.status_code, late.json()["ladders"]) == (503, {"duel": "stale"})
        work()
        assert client.get("/health/").json()["status"] == "ok"


@pytest.mark.parametrize("error", [KeyError("tau"), OperationalError("disk is full")])
def test_a_failing_ladder_is_reported_without_its_error(client, monkeypatch, stale, error):
    def fail(outcome):
        raise error

    monkeypatch.setattr(engine, "publish", fail)
    with pytest.raises(type(error)):
        catch_up_or_note_failure(stale.pk)
    assert str(error) in Ladder.objects.get().failure
    report = client.get("/health/")
    assert (report.status_code, report.json()["ladders"]) == (503, {"duel": "failing"})
    assert str(error) not in report.text


def test_a_replay_that_keeps_killing_its_process_is_reported_and_paused(client, monkeypatch, stale):
    tries = []

    def die(inputs):
        tries.append(inputs)
        raise SystemExit  # Like a kill, this passes by every handler of errors.

    with monkeypatch.context() as patch:
        patch.setattr(engine, "compute", die)
        for _sweep in range(5):
            with suppress(SystemExit):
                catch_up_or_note_failure(stale.pk)
    assert len(tries) == 2
    assert client.get("/health/").json()["ladders"] == {"duel": "failing"}
    client.force_login(make_account("olga", organises=[stale]))
    assert "lack of memory" in client.get("/desk/").text

    with later(minutes=1):
        catch_up_or_note_failure(stale.pk)
    assert client.get("/health/").json()["status"] == "ok"
    assert "lack of memory" not in client.get("/desk/").text


def test_a_members_only_site_gives_counts_and_no_names(client, stale):
    Club.objects.create(members_only=True)
    with later(minutes=2):
        report = client.get("/health/")
    assert report.json()["stale_ladders"] == 1
    assert "duel" not in report.text


def test_a_job_that_no_worker_takes_is_reported(client):
    start_job("nothing", "Nothing", owner=None)
    assert client.get("/health/").status_code == 200
    with later(minutes=20):
        assert client.get("/health/").json()["overdue_jobs"] == 1


@pytest.mark.urls(__name__)
@pytest.mark.parametrize("secret", ["hunter2", "hunter2é"])
def test_an_error_is_logged_with_its_route_and_not_its_address(client, caplog, secret):
    client.raise_request_exception = False
    assert client.get(f"/reset/{secret}/?key=hunter2").status_code == 500
    assert "/reset/<secret>/" in caplog.text
    assert "ZeroDivisionError" in caplog.text
    assert "hunter2" not in caplog.text


def test_tidying_removes_only_what_is_finished_with(client, settings):
    client.force_login(make_account("ada"))
    old = start_job("nothing", "Old", owner=None)
    work()
    with later(days=31):
        start_job("nothing", "Recent", owner=None)
        work()
        start_job("nothing", "Waiting", owner=None)
        Job.objects.filter(title="Waiting").update(created_at=old.created_at)
        tidy()
    assert set(Job.objects.values_list("title", flat=True)) == {"Recent", "Waiting"}
    assert not (settings.DATA_DIR / "locks" / f"job-{old.pk}").exists()
    assert not Session.objects.exists()


def cache_keys():
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM cache")
        return [key for (key,) in cursor.fetchall()]


def test_a_visitors_address_is_counted_in_disguise_and_then_forgotten(client):
    client.post("/accounts/login/", {"login": "ada", "password": "x"}, REMOTE_ADDR="192.0.2.7")
    tidy()
    assert cache_keys()
    assert "192.0.2.7" not in str(cache_keys())
    with later(minutes=6):
        tidy()
    assert cache_keys() == []


def test_migrating_removes_the_addresses_that_an_older_version_stored():
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO cache VALUES (':1:login:ip:192.0.2.7', '', '2999-01-01')")
    emit_post_migrate_signal(verbosity=0, interactive=False, db="default")
    assert cache_keys() == []


def test_an_error_of_the_database_is_logged_once_a_minute(monkeypatch):
    without_repeats = logs.WithoutRepeats()

    def is_logged(error):
        record = logging.makeLogRecord({"exc_info": (type(error), error, None)})
        return without_repeats.filter(record)

    errors = [OperationalError("away"), OperationalError("locked"), KeyError("tau")]
    assert [is_logged(error) for error in errors] == [True, True, True]
    assert [is_logged(error) for error in errors] == [False, False, True]
    monkeypatch.setattr(logs, "SECONDS_BETWEEN_REPEATS", 0)
    assert is_logged(errors[0])
