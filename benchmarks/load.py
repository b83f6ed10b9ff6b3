"""Mixed reading and writing against the real server, over loopback."""

import json
import random
import time

from benchmarks.clients import keep_busy, request
from benchmarks.pages import addresses
from benchmarks.serving import running_site
from benchmarks.visiting import as_bot
from desk.honours.refreshing import refresh_honours

SECONDS = 20
WRITE_SHARE = 0.1
REQUESTS = 10_000


def mixed(players: int) -> dict[str, float]:
    refresh_honours()  # After a recalculation, the worker would spend the whole run on them.
    pages, bot, rng = list(addresses().values()), as_bot(), random.Random(1)

    def any_request() -> bytes:
        if rng.random() >= WRITE_SHARE:
            return request(rng.choice(pages), {})
        seats = [
            {"player": f"Player {n}", "side": side}
            for side, n in enumerate(rng.sample(range(players), 2), 1)
        ]
        game = {"ladder": "duel", "outcome": "side1", "seats": seats}
        return request("/api/v1/games/", bot, json.dumps(game))

    requests = [any_request() for _ in range(REQUESTS)]
    started = time.perf_counter()
    with running_site() as server:
        start_up = time.perf_counter() - started
        keep_busy(server.port, requests, SECONDS / 4)  # Warms it up.
        return {"start-up": start_up, **keep_busy(server.port, requests, SECONDS)._asdict()}
