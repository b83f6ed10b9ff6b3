"""Recording a game as an online game does, for a reply that fills the screen at its end."""

from collections.abc import Callable

from django.core.handlers.wsgi import WSGIHandler

from benchmarks.pages import RUNS
from benchmarks.timing import median_of
from benchmarks.visiting import as_bot, factory, send
from ladder.actions.external_ids import set_external_id
from ladder.models import ApiKey
from players.models import Player


def recorder() -> Callable[[], object]:
    """Its players are the two busiest, whose rivalry is the longest to read."""
    site, bot, slugs = WSGIHandler(), as_bot(), ["player-0", "player-1"]
    key = ApiKey.objects.latest("pk")
    accounts = {slug: f"account-{key.pk}-{slug}" for slug in slugs}
    for slug, text in accounts.items():
        set_external_id(Player.objects.get(slug=slug), text, by=key)
    seats = [{"player": {"external_id": text}} for text in accounts.values()]
    game = {"ladder": "duel", "outcome": "side2", "seats": seats}
    return lambda: send(site, factory.post("/api/v1/games/", game, "application/json", headers=bot))


def recording() -> float:
    return median_of(RUNS, recorder())
