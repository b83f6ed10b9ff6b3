"""Writes over HTTP: many games at once, a 4X game among many players, and a wide merge."""

import json
import random
import statistics
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlencode

from benchmarks.clients import BROWSER, Load, keep_busy, request
from benchmarks.serving import connect, get, post_game
from benchmarks.sites import SMALL, Run, Site
from benchmarks.table import compare, faster, show
from benchmarks.timing import seconds
from tests.laureate.ops.servers import wait_until

SPELLS, SPELL_SECONDS = 7, 3
RUNS = 41
LADDERS = 300
GALAXY_GAMES = 5000
FATES = [*["winner"] * 2, *["survivor"] * 4, *["eliminated"] * 14]
POPULATIONS = {"winner": 20_000, "survivor": 900, "eliminated": 0}

# These run in the baseline too, so they name only what both have.
SIGN_IN = """
import json
from benchmarks.visiting import as_bot, as_organiser
print(json.dumps([as_bot(), as_organiser()]))
"""
MANY_LADDERS = f"""
import logging
from django.db import transaction
from benchmarks.leagues import League, create_ladder, enrol, store_games
from benchmarks.replays import recalculate
logging.disable(logging.INFO)
names = enrol(12)
with transaction.atomic():
    for number in range({LADDERS}):
        ladder = create_ladder(f"ladder-{{number}}", "duel", title=f"Game {{number}}", by=None)
        league = League.simulate("duel", 20, 10, number)
        league.lineups[0] = 10, 0  # Player 10 is on every ladder, and Player 11 on none.
        store_games(ladder, list(league.drafts(names, 0, 20)))
        recalculate(ladder)
"""


class Keys(NamedTuple):
    bot: dict[str, str]
    organiser: dict[str, str]

    @classmethod
    def of(cls, site: Site) -> "Keys":
        return cls(*json.loads(site.manage("shell", "--command", SIGN_IN).splitlines()[-1]))


def report(run: Run) -> None:
    recording(run)
    many_players(run)
    merging(run)


def duel(rng: random.Random, players: int) -> dict[str, Any]:
    seats = [{"player": f"Player {number}"} for number in rng.sample(range(players), 2)]
    return {"ladder": "duel", "outcome": "side1", "seats": seats}


def conquest(rng: random.Random, players: int) -> dict[str, Any]:
    seats = [
        {"player": f"Player {number}", "fate": fate, "population": POPULATIONS[fate]}
        for number, fate in zip(rng.sample(range(players), len(FATES)), FATES, strict=True)
    ]
    started_at = datetime.now(UTC) - timedelta(days=60)
    return {"ladder": "galaxy", "started_at": started_at.isoformat(), "seats": seats}


def recording(run: Run) -> None:
    rng = random.Random(run.seed)
    games = [json.dumps(duel(rng, SMALL[1])) for _ in range(1000)]
    sites = run.small, run.baseline.small
    bots = [Keys.of(site).bot for site in sites]
    with sites[0].up() as server, sites[1].up() as earlier:

        def spell(length: float) -> Iterator[Load]:
            """The two take turns, so that a slow moment of the machine's hits both alike."""
            for port, bot in zip((server.port, earlier.port), bots, strict=True):
                posts = [request("/api/v1/games/", bot, game) for game in games]
                yield keep_busy(port, posts, length)

        list(spell(1))  # Warms them up.
        spells = zip(*(spell(SPELL_SECONDS) for _ in range(SPELLS)), strict=True)
        ours, theirs = (Load(*map(statistics.median, zip(*own, strict=True))) for own in spells)
    rates = f"{ours.rate:.0f} and {theirs.rate:.0f} a second"
    show("Recording games, 8 clients: ours ÷ baseline", rates, ours.rate / theirs.rate, least=3)
    compare("Their p99 ÷ their median", ours.p99, ours.median, most=5)
    compare("The same for the baseline", theirs.p99, theirs.median, most=0)


def many_players(run: Run) -> None:
    """Both ladders have the same players, and as many seats."""
    site, rng = run.league("galaxy", GALAXY_GAMES, run.players), random.Random(run.seed)
    site("replays", "store_league", "duel", GALAXY_GAMES * len(FATES) // 2, run.players, run.seed)
    bot = Keys.of(site).bot
    with site.up() as server:
        connection = connect(server.port)

        def times(make: Callable[[random.Random, int], dict[str, Any]]) -> list[float]:
            game, started = make(rng, run.players), time.perf_counter()
            reply = post_game(connection, game, bot)
            recorded, pk = time.perf_counter() - started, json.loads(reply)["id"]
            page = seconds(partial(get, connection, f"/games/{pk}/", BROWSER))
            return [recorded, page, seconds(partial(get, connection, f"/api/v1/games/{pk}/"))]

        rounds = [times(conquest) + times(duel) for _ in range(RUNS)]
    medians = [statistics.median(own) for own in zip(*rounds, strict=True)]
    for at, work in enumerate(["recording", "its page", "reading it by API"]):
        title = f"A 4X game ÷ a duel, among {run.players:,} players: {work}"
        compare(title, medians[at], medians[at + 3], most=2)


def merging(run: Run) -> None:
    ours, theirs = map(merge_times, (run.new_site(), run.baseline.new_site()))
    faster(f"Merging a player on {LADDERS} ladders", ours[0], theirs[0], least=10)
    faster("The same, until every rating is right", ours[1], theirs[1])


def merge_times(site: Site) -> tuple[float, float]:
    """Until the organiser has an answer, and until no ladder is pending."""
    site.manage("migrate", "--verbosity=0")
    site.manage("shell", "--command", MANY_LADDERS)
    organiser = Keys.of(site).organiser
    with site.up() as server:
        connection = connect(server.port)
        fields = {"do": "merge", "to": "Player 11"}
        preview = submit(connection, "/players/player-10/manage/", fields, organiser)
        assert preview, "The merge was refused"
        started = time.perf_counter()
        while not submit(connection, preview, {"reason": ""}, organiser):
            time.sleep(0.5)  # The preview is not ready.
            started = time.perf_counter()
        answered = time.perf_counter() - started
        wait_until(
            lambda: not json.loads(get(connection, "/health/"))["pending_ladders"],
            "every ladder is rated",
        )
        return answered, time.perf_counter() - started


def submit(
    connection: HTTPConnection, address: str, fields: dict[str, str], headers: dict[str, str]
) -> str | None:
    """Where the form leads, if it was accepted."""
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    connection.request("POST", address, urlencode(fields), headers | form)
    response = connection.getresponse()
    response.read()
    assert response.status < 400, response.status
    return response.getheader("Location")
