"""Paging back through games in rating order, as quickly at any depth as at the top."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from django.db.models import OuterRef, QuerySet, Subquery, TextField

from core.arrays import Ints, from_micros, to_micros
from core.bulk import id_list
from ladder.models import Game, Ladder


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

    Each selection keeps to one ladder, so that an index already has it in order, or is small.
    """
    found: list[tuple[datetime, int, int]] = []
    for games in selections:
        for part in _before(games, place):
            found += part.values_list("played_at", "sequence", "pk")[:count]
    return [pk for *_place, pk in sorted(found, reverse=True)[:count]]


def _before(games: QuerySet[Game], place: Place | None) -> list[QuerySet[Game]]:
    """In two parts. With OR, a database would walk past every game that shares the time."""
    games = games.order_by("-played_at", "-sequence")
    if not place:
        return [games]
    moment = from_micros(place.at)
    return [
        games.filter(played_at=moment, sequence__lt=place.sequence),
        games.filter(played_at__lt=moment),
    ]


class JoinedIds(Subquery):
    """A subquery's ids as one text, with commas between them."""

    template = "(SELECT coalesce(group_concat(id), '') FROM (%(subquery)s))"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, "array_to_string(ARRAY(%(subquery)s), ',')")


def latest_of_each(
    ladders: Sequence[Ladder], games: QuerySet[Game], place: Place | None, count: int
) -> QuerySet[Game]:
    """One selection for `latest_before`, in place of one for each ladder."""
    if len(ladders) == 1:
        return games.filter(ladder=ladders[0])
    parts = _before(games.filter(ladder=OuterRef("pk")), place)
    own = Ladder.objects.filter(pk__in=id_list(ladder.pk for ladder in ladders))
    rows = own.values_list(*(JoinedIds(part.values("id")[:count]) for part in parts))
    ids = (int(pk) for row in rows for text in row if text for pk in text.split(","))
    return Game.including_unpublished.filter(pk__in=id_list(ids))


def around_page(game_ids: Ints, times: Ints, at: int, count: int) -> list[int]:
    """The last `count` before that time, and whatever shares a time with either end of them."""
    earliest = np.sort(times[times < at])[-count:].min(initial=at)
    return list(game_ids[(earliest <= times) & (times <= at)].tolist())
