"""The memory that a web process needs to list likely duplicates."""

from dataclasses import replace

from benchmarks.memory import megabytes, peak_during
from benchmarks.serving import connect, get
from benchmarks.sites import Run
from benchmarks.table import show
from benchmarks.timing import peak_megabytes
from tests.laureate.ops.site import descendants

PLAYERS = 100_000
MOST_MEGABYTES = 100


def report(run: Run) -> None:
    site = run.new_site()
    organiser = site("crowd", "store_crowd", PLAYERS, run.seed)
    with replace(site, environment=site.environment | {"LAUREATE_WEB_PROCESSES": "1"}).up() as up:
        get(connect(up.port), "/desk/", organiser)
        web = [pid for pid, command in descendants(up.pid).items() if "web server" in command]
        peak = peak_during(
            lambda: get(connect(up.port), "/desk/duplicates/", organiser),
            lambda: megabytes(web[-1]),  # The first only looks after the one that serves.
        )
        resident = peak_megabytes(web[-1])
    work = f"Likely duplicates among {PLAYERS:,} players: the web process's peak PSS, in MB"
    show(work, f"{resident:.0f} MB resident, with what it shares", peak, most=MOST_MEGABYTES)
