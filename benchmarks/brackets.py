"""A double knockout in play: its results, its pages and its screen."""

import statistics
from collections.abc import Callable
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.leagues import enrol
from benchmarks.timing import seconds
from benchmarks.visiting import as_account, as_bot, factory, send
from desk.games import submit_games
from ladder.actions.ladders import create_ladder
from ladder.kinds.drafts import GameDraft, SeatDraft
from players.models import Account, Player
from tournaments.actions import create_tournament, enter
from tournaments.models import BoardQuerySet, Tournament
from tournaments.round_actions import pair_round

RUNS = 15  # Each plays a match, and a field of 16 has 22 left after its first round.


def start_cup(size: int) -> Tournament:
    """Draws it, and plays its first round."""
    ladder = create_ladder("cups", "duel", by=None)
    names = {name.player_id: name.pk for name in enrol(size)}
    cup = create_tournament(ladder, "Cup", timezone.localdate(), format="double_knockout", by=None)
    enter(cup, Player.objects.filter(pk__in=names), by=None)
    pair_round(cup, 1, by=None)
    games = []
    for pair in ready_boards(cup).values_list("first", "second"):
        seats = [SeatDraft(pk, names[pk], side=side) for side, pk in enumerate(pair, 1)]
        games.append(GameDraft(timezone.now(), seats, "side1", tournament_id=cup.pk))
    submit_games(ladder, games, by=None)
    return cup


def ready_boards(cup: Tournament) -> BoardQuerySet:
    return cup.boards.filter(game=None, first__isnull=False, second__isnull=False)


def next_result(cup: Tournament) -> dict[str, Any]:
    """As the API takes it."""
    pair = ready_boards(cup).values_list("first", "second")[0]
    seats = [{"player": pk, "side": side} for side, pk in enumerate(pair, 1)]
    return {"ladder": "cups", "tournament": cup.slug, "outcome": "side1", "seats": seats}


def costs(size: int) -> dict[str, dict[str, float]]:
    """Every read follows a new result, so none is answered from memory."""
    cup, site, bot = start_cup(size), WSGIHandler(), as_bot()
    account = Account.objects.create(username="entrant")
    Player.objects.filter(slug="player-0").update(account=account)
    entrant = as_account(account)

    def record(game: dict[str, Any]) -> Any:
        return factory.post("/api/v1/games/", game, "application/json", headers=bot)

    requests: dict[str, Callable[[], Any]] = {
        "A result": lambda: record(next_result(cup)),
        "My page": lambda: factory.get("/me/", headers=entrant),
        "The tournament's page": lambda: factory.get("/tournaments/cup/"),
        "The whole bracket": lambda: factory.get("/tournaments/cup/bracket/"),
        "The screen": lambda: factory.get("/tournaments/cup/screen/"),
        "An entrant's other game": lambda: record(next_result(cup) | {"tournament": None}),
    }
    times: dict[str, list[float]] = {name: [] for name in requests}
    counts = {}
    for _ in range(RUNS):
        for name, make_request in requests.items():
            request = make_request()
            with CaptureQueriesContext(connection) as queries:
                times[name].append(seconds(lambda: send(site, request)))  # noqa: B023
            counts[name] = len(queries)
    return {n: {"seconds": statistics.median(times[n]), "queries": counts[n]} for n in requests}
