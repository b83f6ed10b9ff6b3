"""Inserting checked games, however many. Nothing here logs or rates."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from operator import attrgetter
from typing import Any

from django.db import connection, transaction

from core.bulk import insert_rows
from core.counters import reserve_ids
from core.locks import write_lock
from ladder.kinds import TIMES
from ladder.kinds.drafts import GAME_COLUMNS, SEAT_COLUMNS, GameDraft, SeatDraft
from ladder.models import Batch, Game, Ladder, Pick, Seat

Values = dict[str, Sequence[Any]]


def store_games(
    ladder: Ladder, drafts: Sequence[GameDraft], batch: Batch | None = None
) -> Sequence[int]:
    """Call this within `write_lock`. Returns the games' ids."""
    ids = reserve_ids(Game, len(drafts))
    Pick.objects.note(ladder, drafts)
    _insert_games(ladder, drafts, batch, ids)
    return ids


def store_hidden_games(batch: Batch, drafts: Sequence[GameDraft]) -> Sequence[int]:
    """Stores many games of an unpublished batch, which nothing reads, so not all in one step.

    PostgreSQL spends most of the time checking foreign keys, on one core for each connection.
    """
    ladder, is_nested = batch.ladder, connection.in_atomic_block
    with write_lock():
        if connection.vendor != "postgresql" or is_nested:
            return store_games(ladder, drafts, batch)
        ids, half = reserve_ids(Game, len(drafts)), len(drafts) // 2
        Pick.objects.note(ladder, drafts)

        def insert(part: slice) -> None:
            with closing(connection), transaction.atomic():  # This thread's own connection.
                _insert_games(ladder, drafts[part], batch, ids[part])

        with ThreadPoolExecutor() as threads:
            list(threads.map(insert, [slice(half), slice(half, None)]))
        return ids


def _insert_games(
    ladder: Ladder, drafts: Sequence[GameDraft], batch: Batch | None, ids: Sequence[int]
) -> None:
    constants = {
        "ladder_id": ladder.pk,
        "batch_id": batch and batch.pk,
        "is_void": False,
        "version": 1,
    }
    columns = {name: [value] * len(ids) for name, value in constants.items()}
    _insert(Game, {"id": ids, "sequence": ids, **columns, **_columns(drafts, GAME_COLUMNS)})
    store_seats(ids, drafts)


def store_seats(game_ids: Sequence[int], drafts: Sequence[GameDraft]) -> None:
    owners = [pk for pk, draft in zip(game_ids, drafts, strict=True) for _seat in draft.seats]
    seats = [seat for draft in drafts for seat in draft.seats]
    _insert(Seat, {"game_id": owners, **_columns(seats, SEAT_COLUMNS)})


def _columns(drafts: Sequence[GameDraft | SeatDraft], names: Sequence[str]) -> Values:
    adapt = connection.ops.adapt_datetimefield_value
    columns: Values = {name: list(map(attrgetter(name), drafts)) for name in names}
    for name, column in columns.items():
        if name in TIMES and any(column):
            columns[name] = list(map(adapt, column))
    return columns


def _insert(model: type[Game | Seat], columns: Values) -> None:
    # Python's SQLite driver is slow to pass None, so columns of nothing else are left out.
    given = {name: column for name, column in columns.items() if not _is_empty(column)}
    if given:
        insert_rows(model, list(given), zip(*given.values(), strict=True))


def _is_empty(column: Sequence[Any]) -> bool:
    return not column or (column[0] is None and column.count(None) == len(column))
