"""Paging back through games in rating order, as quickly at any depth as at the top."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from ladder.careers import Career
from ladder.models import Game, Ladder
from ladder.replay.storage import load_histories
from ladder.systems.table import from_micros, to_micros
from players.models import Player


class Place(NamedTuple):
    """A point in rating order. It stays good when the game that it came from changes."""

    at: int
    sequence: int


def place_of(game: Game) -> Place:
    return Place(to_micros(game.played_at), game.sequence)


def latest_before(selections: Iterable[QuerySet[Game]], place: Place, count: int) -> list[int]:
    """The ids of the last `count` games before `place`, newest first.

    Each selection keeps to one ladder, so that an index already has it in order.
    """
    moment = from_micros(place.at)
    found: list[tuple[datetime, int, int]] = []
    for games in selections:
        rows = games.order_by("-played_at", "-sequence").values_list("played_at", "sequence", "pk")
        # With OR, a database would walk past every game that shares the time.
        found += rows.filter(played_at=moment, sequence__lt=place.sequence)[:count]
        found += rows.filter(played_at__lt=moment)[:count]
    return [pk for *_place, pk in sorted(found, reverse=True)[:count]]


def career_before(ladder: Ladder, player: Player, place: Place) -> Career:
    """The player's career as far as it went before `place`."""
    histories = load_histories(ladder, [player.pk], place.at, place.at)
    times, games = histories.entries["at"], histories.entries["game"]
    sequences = Game.including_unpublished.values_list("sequence", flat=True)
    earlier = bisect_left(
        games.tolist(),
        place.sequence,
        lo=int(np.searchsorted(times, place.at)),
        hi=int(np.searchsorted(times, place.at, "right")),
        key=lambda pk: sequences.filter(pk=pk).first() or 0,
    )
    return Career(ladder, player, int(histories.opening["played"][0]) + earlier)
