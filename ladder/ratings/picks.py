"""Records by pick, the most played first. Each goes by its most used spelling."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet, Sum

from core.arrays import Packed
from core.bulk import id_list
from core.prepared import prepared
from ladder.models import Ladder, Pick
from ladder.ratings.tallies import Tally
from ladder.replay.picks import TOTALS, totals_of


def picks_on(ladder: Ladder, limit: int) -> list[Tally]:
    """A pick that only unrated games have is listed with no games."""
    rows = _commonest.rows(ladder.pk, limit=limit)
    return _tallies((key, text, counts) for key, text, *counts in rows)


@prepared
def _commonest(ladder_id: int, *, limit: int) -> QuerySet[Pick, Any]:
    used = Pick.objects.filter(ladder=ladder_id, played__gt=0)
    commonest = used.values("key").annotate(total=Sum("played")).order_by("-total", "key")
    return used.filter(key__in=commonest.values("key")[:limit]).values_list("key", "text", *TOTALS)


def picks_in(entries: Packed) -> list[Tally]:
    if not (totals := totals_of(entries)):
        return []
    rows = Pick.objects.filter(pk__in=id_list(totals)).values_list("pk", "key", "text")
    return _tallies((key, text, totals[pk].tolist()) for pk, key, text in rows)


def _tallies(spellings: Iterable[tuple[str, str, Sequence[int]]]) -> list[Tally]:
    found: dict[str, Tally] = {}
    for key, text, counts in sorted(spellings, key=lambda row: (-row[2][0], row[1])):
        _played, wins, draws, losses = counts
        label, *earlier = found.get(key, Tally(text, 0, 0, 0, 0))
        own = (wins + draws + losses, wins, draws, losses)
        found[key] = Tally(label, *map(sum, zip(earlier, own, strict=True)))
    return sorted(found.values(), key=lambda tally: (-tally.games, tally.label))
