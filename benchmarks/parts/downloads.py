"""All games as CSV, and what a bystander waits while others download them."""

import gzip
import time
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from typing import NamedTuple

from benchmarks.serving import connect, get
from benchmarks.sites import Run, Site
from benchmarks.table import faster, ms, show

GAMES, PAGE = "/ladders/duel/games.csv", "/ladders/duel/"
DOWNLOADERS = 8
SECONDS_WATCHED = 10


class Waits(NamedTuple):
    alone: float
    bystander: float  # The longest for one page.


def report(run: Run) -> None:
    ours, baseline = _measure(run.large, run.games), _measure(run.baseline.large, run.games)
    faster("All games as CSV", ours.alone, baseline.alone, least=3)
    longest = (
        ms(waits.bystander) if waits.bystander < SECONDS_WATCHED else f"over {SECONDS_WATCHED} s"
        for waits in (baseline, ours)
    )
    show(f"A page during {DOWNLOADERS} such downloads: baseline, ours", ", ".join(longest))


def _measure(site: Site, games: int) -> Waits:
    organiser = site("visiting", "as_organiser") | {"Accept-Encoding": "gzip"}
    with site.up() as server, ExitStack() as stack:
        started = time.perf_counter()
        sheet = get(connect(server.port), GAMES, organiser)
        alone = time.perf_counter() - started
        assert gzip.decompress(sheet).count(b"\n") == 1 + games

        for _ in range(DOWNLOADERS):
            downloader = stack.enter_context(closing(connect(server.port)))
            downloader.request("GET", GAMES, headers=organiser)
        return Waits(alone, _longest_wait(server.port, organiser))


def _longest_wait(port: int, headers: dict[str, str]) -> float:
    """Signed in, so that no cache answers, and on new connections, so as to meet each process."""
    waits, end = [], time.perf_counter() + SECONDS_WATCHED
    while (started := time.perf_counter()) < end:
        connection = HTTPConnection("127.0.0.1", port, timeout=SECONDS_WATCHED)
        with closing(connection), suppress(TimeoutError):
            get(connection, PAGE, headers)
        waits.append(time.perf_counter() - started)
        time.sleep(0.1)
    return max(waits)
