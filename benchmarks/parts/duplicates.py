"""The memory that a web process needs to list likely duplicates."""

from dataclasses import replace

from benchmarks.serving import connect, get
from benchmarks.sites import Run
from benchmarks.table import ms, show
from benchmarks.timing import peak_megabytes, seconds
from tests.running.site import descendants

PLAYERS = 100_000
MOST_MEGABYTES = 100


def report(run: Run) -> None:
    site = run.new_site()
    organiser = site("crowd", "store_crowd", PLAYERS, run.seed)
    with replace(site, environment=site.environment | {"LAUREATE_WEB_PROCESSES": "1"}).up() as up:
        get(connect(up.port), "/desk/", organiser)
        web = [pid for pid, command in descendants(up.pid).items() if "web server" in command]
        before = max(map(peak_megabytes, web))
        wait = seconds(lambda: get(connect(up.port), "/desk/duplicates/", organiser))
        peak = max(map(peak_megabytes, web))
    work = f"Likely duplicates among {PLAYERS:,} players: the web process's peak, in MB"
    show(work, f"{ms(wait)}, from {before:.0f} MB", peak, most=MOST_MEGABYTES)
