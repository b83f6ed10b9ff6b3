"""Mixed reading and writing against the real server, over loopback."""

import json
import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

from benchmarks.pages import addresses
from benchmarks.visiting import as_bot
from tests.running.servers import free_port, wait_until

CLIENTS = 8
SECONDS = 20
WRITE_SHARE = 0.1


def mixed(players: int) -> dict[str, float]:
    port, pages, bot = free_port(), list(addresses().values()), as_bot()

    def ask(connection: HTTPConnection, rng: random.Random) -> float:
        started = time.perf_counter()
        if rng.random() < WRITE_SHARE:
            seats = [
                {"player": f"Player {n}", "side": side}
                for side, n in enumerate(rng.sample(range(players), 2), 1)
            ]
            game = json.dumps({"ladder": "duel", "outcome": "side1", "seats": seats})
            connection.request(
                "POST", "/api/v1/games/", game, bot | {"Content-Type": "application/json"}
            )
        else:
            connection.request("GET", rng.choice(pages))
        response = connection.getresponse()
        response.read()
        assert response.status < 300, response.status
        return time.perf_counter() - started

    def client(seed: int, duration: float) -> list[float]:
        connection, rng, times = HTTPConnection("127.0.0.1", port), random.Random(seed), []
        deadline = time.monotonic() + duration
        while time.monotonic() < deadline:
            times.append(ask(connection, rng))
        return times

    def answers() -> bool:
        try:
            (connection := HTTPConnection("127.0.0.1", port)).request("GET", "/")
            return connection.getresponse().status == 200
        except ConnectionError:
            return False

    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [sys.executable, "manage.py", "up", f"--port={port}"], stdout=quiet, stderr=quiet
    ) as up:
        try:
            wait_until(answers, "the site is up")
            start_up = time.perf_counter() - started
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(client, range(CLIENTS), [SECONDS / 4] * CLIENTS))  # Warms it up.
                times = [
                    t for own in pool.map(client, range(CLIENTS), [SECONDS] * CLIENTS) for t in own
                ]
        finally:
            up.terminate()
    return {
        "start-up": start_up,
        "rate": len(times) / SECONDS,
        "median": statistics.median(times),
        "p99": statistics.quantiles(times, n=100)[-1],
    }
