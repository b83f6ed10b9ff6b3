"""Paging back through games in rating order, as quickly at any depth as at the top."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from core.arrays import from_micros, to_micros
from ladder.models import Game


class Place(NamedTuple):
    """A point in rating order. It stays good when the game that it came from changes."""

    at: int
    sequence: int


def place_of(game: Game) -> Place:
    return Place(to_micros(game.played_at), game.sequence)


def latest_before(
    selections: Iterable[QuerySet[Game]], place: Place | None, count: int
) -> list[int]:
    """The ids of the last `count` games, or the last before `place`, newest first.

    Each selection keeps to one ladder, so that an index already has it in order.
    """
    found: list[tuple[datetime, int, int]] = []
    for games in selections:
        rows = games.order_by("-played_at", "-sequence").values_list("played_at", "sequence", "pk")
        if place:  # With OR, a database would walk past every game that shares the time.
            moment = from_micros(place.at)
            found += rows.filter(played_at=moment, sequence__lt=place.sequence)[:count]
            rows = rows.filter(played_at__lt=moment)
        found += rows[:count]
    return [pk for *_place, pk in sorted(found, reverse=True)[:count]]
