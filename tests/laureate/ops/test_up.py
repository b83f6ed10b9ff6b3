import os
import re
import signal
import socket
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from tests.builders import PASSWORD
from tests.laureate.ops.servers import wait_until
from tests.laureate.ops.site import CHECKOUT, Site, descendants, is_alive

pytestmark = pytest.mark.processes


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def whole_family(up):
    def with_workers():
        family = descendants(up.pid)
        return family if "laureate sweeps" in family.values() else None

    return wait_until(with_workers, "the workers have forked")


def test_the_first_start_prints_a_link_that_makes_the_administrator(site):
    with site.running():
        link = re.search(r"/welcome/\S+", site.log)[0]
        fields = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
        browser = requests.Session()
        assert site.submit(browser, link, fields).ok
        assert site.get("/admin/", session=browser, allow_redirects=False).status_code == 200
        assert site.get(link).status_code == 403
    with site.running():
        assert site.log.count("/welcome/") == 1
    for name in ("secret_key", "laureate.sqlite3"):
        assert stat.S_IMODE((site.data / name).stat().st_mode) == 0o600
    assert stat.S_IMODE(site.data.stat().st_mode) == 0o700


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_up(site, how):
    with site.running() as up:
        family = whole_family(up)
        up.send_signal(how)
        assert up.wait() == (-how if how == signal.SIGKILL else 0)
    wait_until(lambda: not any(map(is_alive, family)), "every process has ended")
    assert "Traceback" not in site.log


def test_sqlites_other_files_are_there_while_the_site_runs_and_only_then(site):
    """Readers need them, and a full disk would keep them from being made."""
    with site.running("--only=web"):
        assert (site.data / "laureate.sqlite3-shm").exists()
        site.command("create_ladder", "duel", "--preset=duel", "--title=Duel")
        assert (site.data / "laureate.sqlite3-wal").stat().st_size
    assert not (site.data / "laureate.sqlite3-wal").exists()


def test_a_killed_server_takes_its_processes_along_and_is_started_again(site):
    with site.running() as up:
        family = whole_family(up)
        for leader in {os.getpgid(pid) for pid in family}:
            os.kill(leader, signal.SIGKILL)
        wait_until(lambda: not any(map(is_alive, family)), "the old processes have ended")
        whole_family(up)
        wait_until(site.answers, "the site answers again")


def test_static_files_are_compressed_and_kept_for_good(site):
    with site.running("--only=web") as up:
        home = site.get("/")
        styles = site.get(re.search(r'"(/static/\S+/site\.css)"', home.text)[1])
        assert not any("celery" in line for line in descendants(up.pid).values())
    assert home.headers["Content-Encoding"] == styles.headers["Content-Encoding"] == "gzip"
    assert "immutable" in styles.headers["Cache-Control"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells what a process shares.")
def test_web_processes_share_most_of_their_memory(site):
    site.environment["LAUREATE_WEB_PROCESSES"] = "3"
    with site.running("--only=web") as up:

        def all_three():
            found = [pid for pid, line in descendants(up.pid).items() if "server worker" in line]
            return len(found) == 3 and found

        for pid in wait_until(all_three, "the web processes have started"):
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            sizes = dict(re.findall(r"(\w+): +(\d+)", rollup))
            assert int(sizes["Shared_Dirty"]) > 2 * int(sizes["Private_Dirty"])


def is_listening(pid):
    sockets = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
    listening = {f"socket:[{fields[9]}]" for fields in sockets if fields[3] == "0A"}
    return any(file.resolve().name in listening for file in Path(f"/proc/{pid}/fd").iterdir())


IMPATIENT = """
from laureate import cli
from laureate.ops import refreshing

refreshing.SECONDS_OF_QUIET, refreshing.MOST_UNSHARED_KB = 1, 0
cli.main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells what a process shares.")
def test_a_grown_web_process_is_replaced_and_finishes_its_reply(site):
    site.program = [sys.executable, "-c", IMPATIENT]
    site.environment["PYTHONPATH"] += f"{os.pathsep}{CHECKOUT}"
    site.environment["LAUREATE_WEB_PROCESSES"] = "1"
    with site.running("--only=web") as up, ThreadPoolExecutor() as pool:

        def is_replaced():
            with suppress(requests.ConnectionError):  # None of these is a reason to wait.
                for path in ("/health/live", "/static/favicon.svg"):
                    site.get(path)
            return any("worker" in line for pid, line in descendants(up.pid).items() if pid != old)

        with site.gate("web", '"players_club"') as held:
            slow = pool.submit(site.get, "/")
            old = held()
            wait_until(is_replaced, "a new process has started")
            wait_until(lambda: not is_listening(old), "the old one takes no more requests")
            assert site.get("/").ok
        assert slow.result().ok
        wait_until(lambda: not is_alive(old), "the old process has ended")


def test_a_taken_port_is_explained(site):
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        done = site.attempt("up", f"--port={site.port}")
    assert done.returncode == 1
    assert f"Port {site.port} is taken" in done.stderr


def test_a_database_that_is_away_is_explained(site):
    site.environment["DATABASE_URL"] = f"postgres://ada:hunter2@127.0.0.1:{site.port}/ladder"
    done = site.attempt("up", "--only=worker")
    assert "The database cannot be used" in done.stderr
    assert "hunter2" not in done.stderr


def test_a_damaged_database_is_explained(site):
    site.data.mkdir()
    (site.data / "laureate.sqlite3").write_bytes(b"Not a database. " * 256)
    done = site.attempt("up", "--only=worker")
    assert done.returncode == 1
    assert done.stderr.startswith("The database is damaged")


def test_the_demo_leaves_the_real_site_alone(site):
    site.environment["DATABASE_URL"] = f"sqlite:///{site.folder}/real.sqlite3"
    with site.running("--demo"):
        assert "/ladders/" in site.get("/").text
    assert "Demo logins" in site.log
    used = [file for file in site.folder.rglob("*.sqlite3") if file.stat().st_size]
    assert used == [site.data / "demo" / "laureate.sqlite3"]


def test_the_web_process_starts_without_the_heavy_libraries(site):
    modules = site.python("import sys, laureate.urls, laureate.wsgi; print(*sys.modules)").split()
    assert "laureate.web.pages.urls" in modules
    assert not {"numba", "scipy", "plotly"} & set(modules)


def test_a_request_does_not_wait_for_a_redis_that_is_away(site):
    site.environment["REDIS_URL"] = f"redis://127.0.0.1:{site.port}/0"
    naps = site.python(
        "import kombu.utils.functional as retrying; from core.enqueueing import enqueue\n"
        "retrying.sleep = print; enqueue('ladder.tasks.sweep'); print('none')"
    )
    assert naps.split() == ["none"]
