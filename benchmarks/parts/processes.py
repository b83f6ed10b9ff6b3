"""Commands from start to exit, and the memory of all of a site's processes."""

import json
import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.clients import BROWSER, keep_busy, request
from benchmarks.memory import megabytes, peak_during
from benchmarks.serving import connect, get
from benchmarks.sites import Run, Site
from benchmarks.table import compare, faster, ms, show
from benchmarks.timing import best_of, seconds
from laureate.ops.refreshing import SECONDS_OF_QUIET
from tests.laureate.ops.servers import wait_until

RUNS = 4
IMPORTED_GAMES = 100_000
SECONDS_OF_VISITS = 4
SECONDS_TO_SETTLE = 8
DOING_NOTHING = ("shell", "--no-imports", "--command", "pass")


def report(run: Run) -> None:
    large, baseline = keeping_bytecode(run.large), keeping_bytecode(run.baseline.large)
    report_recalculating(run, large, baseline)
    report_leaderboard(large, baseline)
    report_memory(run)


def keeping_bytecode(site: Site) -> Site:
    """As an installed site does, whatever this shell has been told."""
    site = replace(site, environment=site.environment | {"PYTHONDONTWRITEBYTECODE": ""})
    site.manage(*DOING_NOTHING)
    return site


def report_recalculating(run: Run, site: Site, baseline: Site) -> None:
    recalculate = partial(site.manage, "recalculate")

    def fastest_peer() -> float:
        peers = site("peers", "games_a_second", run.games, run.players, run.seed)
        return run.games / float(max(peers.values()))

    site("replays", "forget_compiled_code")
    first = seconds(recalculate)
    peer, usual = best_in_turns(fastest_peer, partial(seconds, recalculate))

    def against_peer(work: str, taken: float, least: float = 0) -> None:
        show(f"{work}: fastest peer ÷ ours", f"{ms(peer)}, {ms(taken)}", peer / taken, least=least)

    against_peer("`recalculate`, the first time", first)
    against_peer("`recalculate`", usual, least=3)
    site("replays", "spoil_standings")
    against_peer("`recalculate`, when every row has to be written", seconds(recalculate))
    faster("`recalculate`", usual, best_of(2, partial(baseline.manage, "recalculate")))


def best_in_turns(*measures: Callable[[], float]) -> list[float]:
    """They take turns, so that a slow minute of the machine's hits all alike."""
    rounds = [[measure() for measure in measures] for _ in range(RUNS)]
    return list(map(min, zip(*rounds, strict=True)))


def report_leaderboard(site: Site, baseline: Site) -> None:
    command, formats = ("leaderboard", "duel", "--all"), ("json", "csv", "table")
    commands = [DOING_NOTHING, *((*command, "--format", format) for format in formats)]
    nothing, *times = best_in_turns(
        *(partial(seconds, partial(site.manage, *each)) for each in commands)
    )
    for format, taken in zip(formats, times, strict=True):
        compare(f"`leaderboard` as {format} ÷ a command that does nothing", taken, nothing, most=2)
    faster("`leaderboard`", times[-1], seconds(partial(baseline.manage, *command)))


def report_memory(run: Run) -> None:
    with run.baseline.small.up() as server:
        time.sleep(SECONDS_TO_SETTLE)
        show("The baseline's idle memory", f"{megabytes(server.pid):.0f} MB")
    site = run.new_site()
    site("importing", "write_file", min(run.games, IMPORTED_GAMES), run.players, run.seed)
    with site.up() as server:
        time.sleep(SECONDS_TO_SETTLE)
        show_memory("Idle memory", megabytes(server.pid), most=250)
        # The import is a command, so it is this process's child, as is `up`.
        everything = partial(megabytes, os.getpid(), with_itself=False)
        peak = peak_during(partial(use, site, server.port), everything)
        show_memory("Importing 100,000 games, replaying and serving them", peak, most=512)
        time.sleep(SECONDS_OF_QUIET + 5)
        show_memory("Idle memory after that", megabytes(server.pid), most=250)


def show_memory(work: str, taken: float, *, most: int) -> None:
    show(f"{work} ÷ {most} MB", f"{taken:.0f} MB", taken / most, most=1)


def use(site: Site, port: int) -> None:
    file = Path(site.environment["LAUREATE_DATA_DIR"], "league.csv")
    site.manage("create_ladder", "duel", "--preset=duel")
    site.manage("import_results", "--ladder=duel", str(file))
    site("replays", "leave_to_a_worker")
    pages = ["/", "/ladders/duel/", "/api/v1/ladders/duel/leaderboard/"]
    for player in json.loads(get(connect(port), "/api/v1/players/?limit=100"))["results"]:
        profile = f"/players/{player['slug']}/"
        pages += [profile, f"{profile}graph.json?ladder=duel"]
    keep_busy(port, [request(page, BROWSER) for page in pages], SECONDS_OF_VISITS)
    wait_until(lambda: not json.loads(get(connect(port), "/health/"))["ladders"], "it is rated")
