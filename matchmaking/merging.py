"""Matchmaking's part in merging and erasing players. Call all of these within `write_lock`."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q

from core.bulk import id_list
from core.stock_phrases import ERASED
from ladder.access import Tie, ties
from matchmaking.events import CalledOff, advance
from matchmaking.matches import release
from matchmaking.models import Match, QueueEntry, Report, ReportedSeat
from players.models import Player

SIDES = ("player1", "player2")


@ties
def _in_matches() -> Iterator[Tie]:
    for side in SIDES:
        yield Tie(Match.objects.open(), side)
    seats = ReportedSeat.objects.filter(match__state__in=Match.OPEN_STATES)
    yield Tie(seats, ladder="match__ladder")
    yield Tie(QueueEntry.objects.all())


def move_player(source: Player, target: Player) -> dict[str, Any]:
    """Gives `target` the invitations and reports of `source`. Returns ids for `move_back`."""
    Match.objects.between(source, target).delete()
    # Inheriting a pairing could leave `target` in two live games, or twice in one game.
    pairings = Match.objects.of(source).filter(origin=Match.Origin.QUEUE, state=Match.State.AGREED)
    for match in pairings:
        if not match.ladder.kind.is_turn_based or target in match.players:
            advance(match, CalledOff, None)
    QueueEntry.objects.filter(Q(player=source) | Q(friend=source)).delete()
    moved = {}
    for side in SIDES:
        matches = Match.objects.filter(**{side: source})
        moved[side] = list(matches.values_list("pk", flat=True))
        matches.update(**{side: target})
    moved["seats"] = list(source.reported_seats.values_list("pk", flat=True))
    source.reported_seats.update(player=target)
    return moved


def move_back(moved: dict[str, Any], source: Player, target: Player) -> None:
    target.reported_seats.filter(pk__in=id_list(moved.get("seats", []))).update(player=source)
    for side in SIDES:
        for match in Match.objects.filter(**{side: target}).in_bulk(moved.get(side, [])).values():
            setattr(match, side, source)
            match.save(update_fields=[side])


def forget_player(player: Player) -> None:
    """Nothing waits for the player any more, and nothing said in their disputes is kept."""
    release(player)
    Report.objects.filter(match__in=Match.objects.of(player)).update(objection="")
    # That somebody objected still keeps the others from confirming.
    seats = ReportedSeat.objects.filter(match__in=Match.objects.of(player))
    seats.exclude(objection="").update(objection=ERASED)
