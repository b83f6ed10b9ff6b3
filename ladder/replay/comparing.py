"""Would a replay from the first game store the very rows that are there?"""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from django.db.models import Q

from core.bulk import fetch_rows
from ladder.replay.storage import CHUNK_COLUMNS, STANDING_COLUMNS, chunks_of, standings_of
from ladder.scopes import Scope

PLAYERS_AT_ONCE = 500


def holds_exactly(
    scope: Scope, chunks: Iterable[tuple[Any, ...]], standings: Iterable[tuple[Any, ...]]
) -> bool:
    """Whether these are all of the scope's rows. It stops reading at the first that differs."""
    stored_standings = standings_of(scope).order_by("player_id").values_list(*STANDING_COLUMNS)
    if not _are_same(rows := fetch_rows(stored_standings), standings):
        return False
    starts = [player for _, player, *_ in rows[PLAYERS_AT_ONCE::PLAYERS_AT_ONCE]]
    return _are_same(_stored_chunks(scope, starts), chunks)


def _stored_chunks(scope: Scope, starts: list[int]) -> Iterator[tuple[Any, ...]]:
    """All of them, read in parts. A new part begins at each of these player ids."""
    chunks = chunks_of(scope).order_by("player_id", "until", "number").values_list(*CHUNK_COLUMNS)
    for start, end in zip_longest([0, *starts], starts):
        before_end = Q(player__lt=end) if end else Q()
        yield from fetch_rows(chunks.filter(before_end, player__gte=start))


def _are_same(stored: Iterable[tuple[Any, ...]], fresh: Iterable[tuple[Any, ...]]) -> bool:
    # Memory views would be compared one byte at a time.
    rows = (
        tuple([bytes(value) if type(value) is memoryview else value for value in row])
        for row in fresh
    )
    return all(one == other for one, other in zip_longest(stored, rows))
