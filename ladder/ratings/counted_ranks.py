"""A few players' ranks, counted in the database.

`rankings` puts a whole ladder in order, which after each new game costs more than the game itself.
"""

from math import inf, isnan
from typing import Any

import numpy as np
from django.db.models import Func, IntegerField, QuerySet

from core.arrays import NEVER, Floats, Ints, Packed
from core.prepared import prepared
from ladder.models import Ladder, Standing
from ladder.ratings.eligibility import RANKED, Eligibility

Ranks = list[int | None]


def ranks_around(ladder: Ladder, players: Ints, before: Packed, now: Packed) -> tuple[Ranks, Ranks]:
    """These players' ranks with their records `before`, and with their present ones.

    Everybody else is taken as they stand now.
    """
    eligibility = Eligibility.of(ladder)
    established = eligibility.established_games
    others_latest = [at for (at,) in _latest_of_others.rows(ladder.pk, players)]

    def ranked(records: Packed) -> tuple[Floats, int]:
        """The ratings that have a rank, and the time before which players are idle."""
        latest = max(*others_latest, *records["rated_at"].tolist())
        has_rank = eligibility.groups(records, latest) == RANKED
        return np.where(has_rank, records["rating"], np.nan), eligibility.idle_before(latest)

    (own_before, earlier), (own_now, later) = ranked(before), ranked(now)
    stored_above = _count_above(ladder, established, later, [*own_before, *own_now])
    # Those who had a rank until this very game made them idle.
    lapsed = np.array(_lapsed.rows(ladder.pk, players, established, earlier, later), float).ravel()

    def ranks(own: Floats, further: Floats) -> Ranks:
        def rank(rating: float) -> int:
            others = stored_above[rating] - np.count_nonzero(own_now > rating)
            return int(1 + others + np.count_nonzero(further > rating))

        return [None if isnan(rating) else rank(rating) for rating in own.tolist()]

    return ranks(own_before, np.concatenate([own_before, lapsed])), ranks(own_now, own_now)


def _count_above(
    ladder: Ladder, established: int, cutoff: int, ratings: list[float]
) -> dict[float, int]:
    """Each count goes on from the last, so the index is read once however many there are."""
    above, ceiling, total = {}, inf, 0
    for rating in sorted({float(each) for each in ratings if not isnan(each)}, reverse=True):
        [(count,)] = _ranked_between.rows(ladder.pk, rating, ceiling, established, cutoff)
        above[rating] = total = total + count
        ceiling = rating
    return above


@prepared
def _latest_of_others(ladder_id: int, players: Ints) -> QuerySet[Standing, Any]:
    others = Standing.objects.filter(ladder=ladder_id).exclude(player__in=players)
    return others.order_by("-rated_at").values_list("rated_at")[:1]


@prepared
def _ranked_between(
    ladder_id: int, floor: float, ceiling: float, established: int, cutoff: int
) -> QuerySet[Standing, Any]:
    between = Standing.objects.filter(ladder=ladder_id, rating__gt=floor, rating__lte=ceiling)
    ranked = between.filter(games__gte=established).exclude(rated_at__gt=NEVER, rated_at__lt=cutoff)
    return ranked.values_list(Func(template="COUNT(*)", output_field=IntegerField()))


@prepared
def _lapsed(
    ladder_id: int, players: Ints, established: int, earlier: int, later: int
) -> QuerySet[Standing, Any]:
    others = Standing.objects.filter(ladder=ladder_id).exclude(player__in=players)
    lapsed = others.filter(games__gte=established, rated_at__gte=earlier, rated_at__lt=later)
    return lapsed.values_list("rating")
