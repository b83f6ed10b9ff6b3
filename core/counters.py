"""Each table's id counter. It must never go back: the log names rows that have been deleted."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.backends.sqlite3.schema import DatabaseSchemaEditor
from django.db.models import Model

LARGEST_ID = 2**31 - 1
SEQUENCE = "pg_get_serial_sequence(%s, 'id')::regclass"


def last_id(model: type[Model]) -> int:
    sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    if connection.vendor == "postgresql":
        sql = f"SELECT pg_sequence_last_value({SEQUENCE})"
    with connection.cursor() as cursor:
        cursor.execute(sql, [model._meta.db_table])
        return cursor.fetchone()[0] or 0


def skip_ids(model: type[Model], last: int) -> None:
    """New rows get ids above `last`."""
    if last <= last_id(model):
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"SELECT setval({SEQUENCE}, %s)", [table, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


class CounterKeepingEditor(DatabaseSchemaEditor):
    """Django alters an SQLite table by copying its rows to a new one, which counts afresh."""

    def _remake_table(self, model: type[Model], *args: Any, **options: Any) -> None:
        last = last_id(model)
        super()._remake_table(model, *args, **options)  # type: ignore[misc]  # Not in the stubs.
        skip_ids(model, last)


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Rising primary keys for rows that this same transaction inserts next."""
    if connection.vendor != "postgresql":
        return range(first := last_id(model) + 1, first + count)
    with connection.cursor() as cursor:  # As a subquery, the sequence is looked up only once.
        sql = f"SELECT nextval((SELECT {SEQUENCE})) FROM generate_series(1, %s)"
        cursor.execute(sql, [model._meta.db_table, count])
        return [pk for (pk,) in cursor.fetchall()]
