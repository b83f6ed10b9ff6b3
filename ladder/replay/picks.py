"""A ladder's totals by pick, which a replay moves by the entries that it drops and adds."""

from collections.abc import Iterable

import numpy as np
from django.db.models import F

from core.arrays import Ints, Packed
from core.bulk import id_list
from ladder.kinds.columns import Result
from ladder.models import Ladder, Pick

# Where a kind has picks, an entry's `part` holds the id of its `Pick` above these bits.
OWN_BITS = 9
TOTALS = ("played", "wins", "draws", "losses")

Totals = dict[int, Ints]  # By the id of a `Pick`, in the order of `TOTALS`.


def own_parts(entries: Packed) -> Ints:
    """What the kind's `played_as` gave."""
    return entries["part"] % (1 << OWN_BITS)


def totals_of(entries: Packed) -> Totals:
    picked = np.flatnonzero(entries["part"] >> OWN_BITS)
    if not len(picked):
        return {}
    ids, which = np.unique(entries["part"][picked] >> OWN_BITS, return_inverse=True)
    results = np.where(entries["rated"][picked], entries["result"][picked], Result.NONE)
    counted = [which, *(which[results == each] for each in (Result.WIN, Result.DRAW, Result.LOSS))]
    counts = np.column_stack([np.bincount(some, minlength=len(ids)) for some in counted])
    return dict(zip(ids.tolist(), counts, strict=True))


def gains(before: Packed, after: Packed) -> Totals:
    totals = totals_of(after)
    for pk, counts in totals_of(before).items():
        totals[pk] = totals.get(pk, 0) - counts
    return {pk: counts for pk, counts in totals.items() if counts.any()}


def add_to_totals(ladder: Ladder, gained: Totals, *, afresh: bool) -> None:
    if afresh:
        ladder.picks.update(**dict.fromkeys(TOTALS, 0))
    # Where picks are many, most have gained the same few games, and share a query.
    alike: dict[Iterable[int], list[int]] = {}
    for pk, counts in gained.items():
        alike.setdefault(tuple(counts.tolist()), []).append(pk)
    for steps, ids in alike.items():
        added = {name: F(name) + step for name, step in zip(TOTALS, steps, strict=True)}
        Pick.objects.filter(pk__in=id_list(ids)).update(**added)
