"""Things break under a running site, and nothing is lost."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
import requests

from tests.laureate.ops.servers import wait_until
from tests.laureate.ops.site import descendants, is_alive

pytestmark = pytest.mark.processes
with_servers = pytest.mark.parametrize("new_site", ["servers"], indirect=True)

# Statements that mark a moment. The last two come before their transactions commit.
REPLAY_HAS_BEGUN = '"ladder_stalemark"."since"'
RATINGS_ARE_WRITTEN = 'DELETE FROM "ladder_stalemark"'
GAME_IS_WRITTEN = 'INSERT INTO "ladder_change"'


def kill_one_process(pid):
    os.kill(pid, signal.SIGKILL)


def kill_with_its_parent(pid):
    os.killpg(os.getpgid(pid), signal.SIGKILL)


@contextmanager
def away(server):
    server.stop()
    try:
        yield
    finally:
        server.start()


@pytest.mark.parametrize(
    ("moment", "kill"),
    [(REPLAY_HAS_BEGUN, kill_one_process), (RATINGS_ARE_WRITTEN, kill_with_its_parent)],
    ids=["one process, reading", "the whole worker, publishing"],
)
def test_a_worker_killed_during_a_replay(league, moment, kill):
    before = league.board("east")
    with league.site.gate("ratings", moment) as held:
        assert league.post("east", late=True)["pending"]
        worker = held()
        assert league.board("east") == before
        kill(worker)
    league.assert_whole()


def test_a_workers_idle_processes_killed(league):
    with league.site.gate("ratings", REPLAY_HAS_BEGUN) as held:
        league.post("east", late=True)
        parent = os.getpgid(held())
    league.wait_until_rated("east")
    for pid, command in descendants(parent).items():
        if command.startswith("laureate"):
            with suppress(ProcessLookupError):  # It may just have been dismissed.
                kill_one_process(pid)
    league.post("east", late=True)
    league.assert_whole()


def test_a_process_ends_once_its_replay_is_done(league):
    with league.site.gate("ratings", REPLAY_HAS_BEGUN) as held:
        league.post("east", late=True)
        process = held()
    league.wait_until_rated("east")
    wait_until(lambda: not is_alive(process), "the process has ended")


def test_the_web_process_killed_during_a_write(league):
    before, post = league.board("east"), league.result("east")
    with league.site.gate("web", GAME_IS_WRITTEN) as held, ThreadPoolExecutor() as pool:
        first_try = pool.submit(post)
        web = held()
        assert league.board("east") == before
        kill_one_process(web)
        assert isinstance(first_try.exception(), requests.ConnectionError)
    league.insist(post)
    league.assert_whole()


def test_the_web_server_killed_under_a_stream_of_results(league):
    with league.site.gate("web", '"players_club"') as held, ThreadPoolExecutor() as pool:
        pool.submit(league.site.get, "/accounts/login/")  # A kept page would not read the club.
        web = held()
        league.site.open_gates()

    def stream(slug):
        for number in range(20):
            league.insist(league.result(slug, late=number % 5 == 4))

    with ThreadPoolExecutor() as pool:
        enough = len(league.accepted["east"]) + 8
        streams = pool.map(stream, ["east", "west", "east"])
        wait_until(lambda: len(league.accepted["east"]) >= enough, "results are flowing")
        kill_with_its_parent(web)
        list(streams)
    league.assert_whole()


def test_results_posted_during_a_long_replay(league):
    before = league.board("east")
    with league.site.gate("ratings", REPLAY_HAS_BEGUN) as held:
        league.post("east", late=True)
        held()
        for late in (False, True, False):
            assert league.post("east", late=late)["pending"]
        assert league.post("west", late=True)["pending"]
        league.wait_until_rated("west")
        assert league.board("east") == before
    league.assert_whole()


def test_two_workers_on_one_ladder(league):
    before = league.board("east")
    with league.site.gate("ratings", REPLAY_HAS_BEGUN) as held:
        league.post("east", late=True)
        first_worker = os.getpgid(held())
        with league.site.running("--only=worker"):
            os.killpg(first_worker, signal.SIGSTOP)  # So every message goes to the second.
            try:
                league.post("east", late=True)
                league.post("west", late=True)
                league.wait_until_rated("west")
                assert league.board("east") == before
            finally:
                os.killpg(first_worker, signal.SIGCONT)
            league.site.open_gates()
            for _ in range(5):
                league.post("east", late=True)
            league.assert_whole()


def test_a_replay_delivered_twice(league):
    again = "from ladder.tasks import replay; replay.delay(1); replay.delay(1)"
    with league.site.gate("ratings", REPLAY_HAS_BEGUN) as held:
        league.post("east", late=True)
        held()
        league.site.python(again)
    league.wait_until_rated("east")
    league.site.python(again)
    league.assert_whole()


def test_a_failing_ladder_holds_up_no_other(league):
    site = league.site
    site.query("UPDATE ladder_ladder SET preset = 'withdrawn' WHERE slug = 'east'")
    try:
        site.query("INSERT INTO ladder_stalemark (ladder_id, made_at) VALUES (1, '2024-01-01')")
        wait_until(lambda: league.health()["failing_ladders"], "the failure is noted")
        assert league.post("west", late=True)["pending"]
        league.wait_until_rated("west")
        assert league.health()["ladders"] == {"east": "failing"}
        assert "KeyError: 'withdrawn'" in site.query("SELECT failure FROM ladder_ladder")
        wait_until(lambda: "KeyError: 'withdrawn'" in site.log, "the log has the error")
    finally:
        # The pause before the next try is cut short, to keep the test quick.
        site.query("UPDATE ladder_ladder SET preset = 'duel', retry_at = NULL")
    league.assert_whole()
    assert league.health()["status"] == "ok"


@with_servers
def test_redis_taken_away_and_brought_back(league, redis):
    with away(redis):
        assert not league.post("west")["pending"]
        assert league.post("east", late=True)["pending"]
        for path in ("/", "/ladders/east/", "/accounts/login/"):
            assert league.site.get(path).status_code == 200
        wait_until(lambda: "Cannot connect" in league.site.log, "the worker has missed Redis too")
        assert league.post("west", late=True)["pending"]
    league.assert_whole()


@with_servers
def test_postgresql_crashing_during_a_replay(league, postgres):
    post = league.result("west")
    with league.site.gate("ratings", RATINGS_ARE_WRITTEN) as held:
        league.post("east", late=True)
        held()
        with away(postgres):
            league.site.open_gates()
            assert league.health() == {"status": "down"}
    league.insist(post)
    league.assert_whole()
