"""Mixed reading and writing against the real server, over loopback."""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

from benchmarks.pages import addresses
from benchmarks.serving import connect, get, post_game, running_site
from benchmarks.visiting import as_bot
from desk.honours.refreshing import refresh_honours

CLIENTS = 8
SECONDS = 20
WRITE_SHARE = 0.1


def mixed(players: int) -> dict[str, float]:
    refresh_honours()  # After a recalculation, the worker would spend the whole run on them.
    pages, bot = list(addresses().values()), as_bot()

    def ask(connection: HTTPConnection, rng: random.Random) -> float:
        started = time.perf_counter()
        if rng.random() < WRITE_SHARE:
            seats = [
                {"player": f"Player {n}", "side": side}
                for side, n in enumerate(rng.sample(range(players), 2), 1)
            ]
            post_game(connection, {"ladder": "duel", "outcome": "side1", "seats": seats}, bot)
        else:
            get(connection, rng.choice(pages))
        return time.perf_counter() - started

    def client(seed: int, duration: float) -> list[float]:
        connection, rng, times = connect(port), random.Random(seed), []
        deadline = time.monotonic() + duration
        while time.monotonic() < deadline:
            times.append(ask(connection, rng))
        return times

    started = time.perf_counter()
    with running_site() as port, ThreadPoolExecutor(CLIENTS) as pool:
        start_up = time.perf_counter() - started
        list(pool.map(client, range(CLIENTS), [SECONDS / 4] * CLIENTS))  # Warms it up.
        times = [t for own in pool.map(client, range(CLIENTS), [SECONDS] * CLIENTS) for t in own]
    return {
        "start-up": start_up,
        "rate": len(times) / SECONDS,
        "median": statistics.median(times),
        "p99": statistics.quantiles(times, n=100)[-1],
    }
