"""What twenty open screens do to the real server, while a bracket's results come in."""

import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlencode

from benchmarks.brackets import next_result, start_cup
from benchmarks.serving import connect, get, post_game, running_site
from benchmarks.timing import seconds
from benchmarks.visiting import as_bot
from tournaments.models import Tournament

SCREENS, ENTRANTS = 20, 64
POLL_SECONDS = 3  # As in screen.js.
RESULT_SECONDS, VISIT_SECONDS = 2, 0.1
SPELL_SECONDS, SPELLS = 12, 3
SCREEN = "/tournaments/cup/screen/"


def waits() -> dict[str, dict[str, float]]:
    """By what is waited for. Spells with and without screens take turns."""
    cup, bot = start_cup(ENTRANTS), as_bot()
    results: dict[int, list[float]] = {0: [], SCREENS: []}
    visits: dict[int, list[float]] = {0: [], SCREENS: []}
    with running_site() as (port, _pid), ThreadPoolExecutor(SCREENS + 1) as pool:
        _record(port, cup, bot, time.monotonic() + SPELL_SECONDS / 2)  # Warms it up.
        for count in [0, SCREENS] * SPELLS:
            deadline = time.monotonic() + SPELL_SECONDS
            screens = [pool.submit(_watch, port, number, deadline) for number in range(count)]
            visitor = pool.submit(_visit, port, deadline)
            results[count] += _record(port, cup, bot, deadline)
            visits[count] += visitor.result()
            assert all(screen.result() for screen in screens), "A screen was sent nothing"
    return {
        name: {"with": statistics.mean(times[SCREENS]), "without": statistics.mean(times[0])}
        for name, times in (("A result", results), ("The leaderboard", visits))
    }


def _record(port: int, cup: Tournament, bot: dict[str, str], deadline: float) -> list[float]:
    times = []
    while time.monotonic() < deadline:
        times.append(seconds(partial(post_game, connect(port), next_result(cup), bot)))
        time.sleep(RESULT_SECONDS)
    return times


def _visit(port: int, deadline: float) -> list[float]:
    times = []
    while time.monotonic() < deadline:
        times.append(seconds(partial(get, connect(port), "/ladders/cups/")))
        time.sleep(VISIT_SECONDS)
    return times


def _watch(port: int, number: int, deadline: float) -> int:
    """Polls as a screen does. Returns how many versions it was sent."""
    time.sleep(POLL_SECONDS * number / SCREENS)
    versions = [""]
    while time.monotonic() < deadline:
        panels = get(connect(port), f"{SCREEN}?{urlencode({'showing': versions[-1]})}")
        versions += re.findall('data-version="(.*?)"', panels.decode())
        time.sleep(POLL_SECONDS)
    return len(versions) - 1
