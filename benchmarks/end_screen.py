"""Recording a game by API: the reply that fills an end screen, against a bare one."""

from collections.abc import Callable

from django.core.handlers.wsgi import WSGIHandler

from benchmarks.visiting import as_bot, factory, send
from ladder.actions.external_ids import set_external_id
from players.models import Player


def recorder(numbers: str) -> Callable[[], object]:
    site, bot = WSGIHandler(), as_bot()
    for number in numbers.split():
        set_external_id(Player.objects.get(slug=f"player-{number}"), f"account-{number}", by=None)
    seats = [{"player": {"external_id": f"account-{number}"}} for number in numbers.split()]
    game = {"ladder": "duel", "outcome": "side2", "seats": seats}
    return lambda: send(site, factory.post("/api/v1/games/", game, "application/json", headers=bot))
