"""Web servers and a worker that share PostgreSQL and Redis, and no folder."""

import re
import subprocess
import time
from contextlib import ExitStack
from itertools import cycle, islice

import pytest
import requests

from desk.imports.upload_files import PART_BYTES
from tests.laureate.ops.servers import Redis, wait_until
from tests.laureate.ops.site import Site

pytestmark = pytest.mark.processes

PASSWORD = "correct horse battery"
RATE = 6


@pytest.fixture(scope="module")
def machines(tmp_path_factory, postgres, redis):
    shared = {
        "DATABASE_URL": postgres.new_database(),
        "REDIS_URL": redis.url,
        "LAUREATE_API_PUBLIC_RATE": str(RATE),
        "LAUREATE_WEB_PROCESSES": "1",
        "LAUREATE_WORKER_PROCESSES": "1",
    }
    sites = [Site(tmp_path_factory.mktemp("machine"), **shared) for _ in range(3)]
    sites[0].command("create_ladder", "duel", "--preset=duel")
    with ExitStack() as stack:
        for site, half in zip(sites, ["web", "web", "worker"], strict=True):
            stack.enter_context(site.running(f"--only={half}"))
        yield sites


@pytest.fixture(scope="module")
def administrator(machines):
    """Made on the second web server, with the link that the first printed."""
    first, second, _worker = machines
    session, link = requests.Session(), re.search(r"/welcome/\S+", first.log)[0]
    fields = {"username": "root", "password1": PASSWORD, "password2": PASSWORD}
    assert second.submit(session, link, fields).url.endswith("/desk/")
    return session


def test_a_member_is_signed_in_on_every_web_server(machines, administrator):
    assert machines[0].get("/desk/", session=administrator).url.endswith("/desk/")


def test_a_worker_imports_a_file_that_another_machine_took(machines, administrator):
    first, second, worker = machines
    rows = [f"2024-01-{1 + n % 28:02} 10:{n // 28:02},Ann,Bo,1-0,{'x' * 3000}" for n in range(400)]
    sheet = "\n".join(["Date,White,Black,Result,Padding", *rows])
    assert len(sheet) > PART_BYTES

    def outcome(job):
        def finished():
            page = second.request("GET", job.removeprefix(first.url), administrator)
            return "Refresh" not in page.headers and page

        return wait_until(finished, "the job is done")

    sent = first.submit(
        administrator, "/ladders/duel/import/", {}, files={"file": ("a.csv", sheet)}
    )
    preview = outcome(sent.url).url.removeprefix(second.url)
    read_as = ["played_at", "player1", "player2", "result"]
    answers = {f"column_{place}": field for place, field in enumerate(read_as)}
    done = outcome(first.submit(administrator, preview, answers | {"import": ""}).url)
    assert "Imported 400 games" in done.text
    assert "(import.run) starts" in worker.log
    assert first.query("SELECT count(*) FROM desk_uploadpart") == [0]
    assert not [path for site in machines for path in site.data.glob("uploads/*")]


def test_the_rate_limit_counts_requests_to_all_web_servers(machines):
    assert allowed_in_one_minute(machines[:2]) == RATE


def test_one_servers_processes_count_together_while_redis_is_away(tmp_path):
    variables = {"LAUREATE_API_PUBLIC_RATE": str(RATE), "LAUREATE_WEB_PROCESSES": "3"}
    site = Site(tmp_path, **variables)
    with Redis() as stopped:
        site.environment["REDIS_URL"] = stopped.url
    with site.running("--only=web"):
        assert allowed_in_one_minute([site]) == RATE


def allowed_in_one_minute(sites):
    """Each request has a connection of its own, which any process may take."""
    wait_until(lambda: time.time() % 60 < 50, "the minute has time left")
    turns = islice(cycle(sites), 5 * RATE)
    return sum(site.get("/api/v1/ladders/").ok for site in turns)


def test_no_backup_or_export_holds_the_secret_key(machines, postgres, administrator):
    first, _second, worker = machines
    key = (first.data / "secret_key").read_text()
    assert first.query("SELECT text FROM ladder_secretkey") == [key]
    worker.command("backup", "backup")
    worker.command("export_site", "export")
    as_sql = [postgres.programs / "pg_restore", "--file=-", worker.folder / "backup"]
    for copy in (
        subprocess.check_output(as_sql, text=True),
        (worker.folder / "export").read_text(),
    ):
        assert "pbkdf2" in copy
        assert key not in copy
