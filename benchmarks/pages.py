"""Pages, API reads and the two ways of recording a game."""

import statistics
from collections.abc import Callable
from itertools import count
from uuid import uuid4

from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.leagues import enrol
from benchmarks.timing import median_of, seconds
from benchmarks.visiting import as_bot, as_organiser, factory, send
from core.versions import bump_version
from desk.games import submit_game
from ladder.actions.ladders import create_ladder
from ladder.actions.naming import seat_for
from ladder.kinds.drafts import GameDraft
from ladder.models import Ladder
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope

RUNS = 41
ACROSS_LADDERS = {
    "Home": "/",
    "Rivalry": "/rivalries/player-0/player-1/",
    "API games": "/api/v1/games/",
}


def addresses() -> dict[str, str]:
    """Players 0 and 1 are the busiest."""
    ladder = Ladder.objects.get(slug="duel")
    game = ladder.games.filter(seats__player__slug="player-0").order_by("pk")[100].pk
    tournament = ladder.tournaments.order_by("pk")[2].slug
    size = len(Leaderboard(Scope(ladder)))
    last = Leaderboard(Scope(ladder))[size - 25 : size][0].player.slug
    return {
        "Home": "/",
        "Leaderboard": "/ladders/duel/",
        "Leaderboard, last page": f"/ladders/duel/?page={size // 50}",
        "Profile": "/players/player-0/",
        "Graph": "/players/player-0/graph.json?ladder=duel",
        "Rivalry": "/rivalries/player-0/player-1/",
        "Game": f"/games/{game}/",
        "Tournament": f"/tournaments/{tournament}/",
        "Roll of honour": "/ladders/duel/honours/",
        "API ladders": "/api/v1/ladders/",
        "API leaderboard": "/api/v1/ladders/duel/leaderboard/",
        "API leaderboard, last page": f"/api/v1/ladders/duel/leaderboard/?around={last}",
        "API player": "/api/v1/players/player-0/",
        "API history": "/api/v1/players/player-0/history/?ladder=duel",
        "API rivalry": "/api/v1/rivalries/player-0/player-1/",
        "API game": f"/api/v1/games/{game}/",
        "API tournament": f"/api/v1/tournaments/{tournament}/table/",
    }


def reads() -> dict[str, dict[str, float]]:
    visits = addresses()
    return {
        name: {"seconds": median, "queries": _queries(visits[name])}
        for name, median in in_turns(visits).items()
    }


def in_turns(
    visits: dict[str, str], before_each: Callable[[], object] = bump_version
) -> dict[str, float]:
    """The addresses take turns, so that a slow moment of the machine's hits them all alike.

    The site's version changes before each, so that no page comes whole from the cache.
    """
    site = WSGIHandler()
    times: dict[str, list[float]] = {name: [] for name in visits}
    for _ in range(RUNS):
        for name, address in visits.items():
            before_each()
            request = factory.get(address)
            times[name].append(seconds(lambda: send(site, request)))  # noqa: B023
    return {name: statistics.median(own) for name, own in times.items()}


def queries_with(ladders: int) -> dict[str, int]:
    """The same two players have met on each ladder. Those that there are already count."""
    for number in range(Ladder.objects.count(), ladders):
        seats = [seat_for(name, side=side) for side, name in enumerate(enrol(2), 1)]
        ladder = create_ladder(f"ladder-{number}", "duel", by=None)
        submit_game(ladder, GameDraft(timezone.now(), seats, "side1"), by=None)
    return {name: _queries(address) for name, address in ACROSS_LADDERS.items()}


def _queries(address: str) -> int:
    bump_version()
    with CaptureQueriesContext(connection) as queries:
        Client(SERVER_NAME="localhost").get(address)
    return len(queries)


def recorders() -> dict[str, Callable[[], object]]:
    """Each records a new game between the two busiest players."""
    site, bot, organiser, scores = WSGIHandler(), as_bot(), as_organiser(), count(1)

    def by_api() -> None:
        seats = [{"player": f"Player {side - 1}", "side": side} for side in (1, 2)]
        game = {"ladder": "duel", "outcome": "side2", "seats": seats}
        send(site, factory.post("/api/v1/games/", game, "application/json", headers=bot))

    def by_form() -> None:
        fields = {"row_count": 2, "first": 1, "once": uuid4().hex}
        for side, score in ((1, next(scores)), (2, 0)):
            fields |= {
                f"seat{side}-player": f"Player {side - 1}",
                f"seat{side}-side": side,
                f"seat{side}-score": score,
            }
        reply = send(site, factory.post("/ladders/duel/enter/", fields, headers=organiser))
        assert not reply, "The form came back instead of redirecting"

    return {"API": by_api, "form": by_form}


def after_a_game(addresses: dict[str, str]) -> dict[str, float]:
    """As `in_turns`, but each view is the first since a new game."""
    return in_turns(addresses, recorders()["API"])


def writes() -> dict[str, float]:
    times = {name: median_of(RUNS, record) for name, record in recorders().items()}
    return times | after_a_game({"first leaderboard after": "/ladders/duel/"})
