"""Moving millions of values in and out of the database, with no model instance for each row.

The queries still come from the ORM. Only the transport differs between the two databases.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models import F, QuerySet
from django.db.models.expressions import Combinable, RawSQL

from core.arrays import Ints
from core.database import database

Item = TypeVar("Item")
Selected = dict[str, tuple[Combinable, type]]  # Columns by name, with their types.

FEW_ROWS = 4  # For these an INSERT is quicker than COPY, which takes two trips to the server.
POSTGRES_EPOCH = 946_684_800_000_000  # 2000-01-01
POSTGRES_TYPES: dict[type, str] = {
    np.int8: "int2",
    np.int16: "int2",
    np.int32: "int4",
    np.int64: "int8",
}


def batched(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    for start in range(0, len(items), size):
        yield items[start : start + size]


def id_list(ids: Iterable[int] | Ints) -> RawSQL:
    """For `__in` lookups: any number of ids as one value, quick to build and within any limit."""
    return unpacked_ids(packed_ids(ids))


def packed_ids(ids: Iterable[int] | Ints) -> str:
    listed = ",".join(map(str, np.fromiter(ids, np.int64).tolist()))
    return f"{{{listed}}}" if connection.vendor == "postgresql" else f"[{listed}]"


def unpacked_ids(packed: object, *, are_few: bool = False) -> RawSQL:
    if connection.vendor == "postgresql":
        # A subquery hides how few they are, for which the server would make a new plan each time.
        array = "(SELECT %s::integer[])" if are_few else "%s::integer[]"
        return RawSQL(f"SELECT unnest({array})", [packed])
    return RawSQL("SELECT value FROM json_each(%s)", [packed])


def packed_texts(texts: Iterable[str]) -> list[str] | str:
    return list(texts) if connection.vendor == "postgresql" else json.dumps(list(texts))


def unpacked_texts(packed: object) -> RawSQL:
    if connection.vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::text[])", [packed])
    return RawSQL("SELECT value FROM json_each(%s)", [packed])


def fetch_rows(rows: QuerySet[Any, Any]) -> list[tuple[Any, ...]]:
    """The rows of a `values_list`, as the driver gives them. Binary columns skip hex encoding."""
    try:
        return _fetch(*rows.query.sql_with_params())
    except EmptyResultSet:
        return []


def _fetch(sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
    with database().binary_cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


def fetch_columns(rows: QuerySet[Any], columns: Selected) -> dict[str, Ints]:
    """Whole columns as arrays, in no particular order of rows.

    Each column is an expression with an integer type, and never null, or with `np.datetime64`,
    which gives microseconds and for null less than `NEVER`, or with `np.float64`, which gives NaN.
    The database joins each column into one value, so Python never sees a row.
    """
    [joined] = _fetch(*columns_sql(rows, columns))
    return split_columns(joined, columns)


def columns_sql(rows: QuerySet[Any], columns: Selected) -> tuple[str, Sequence[Any]]:
    aliases = {f"column_{name}": expression for name, (expression, _) in columns.items()}
    sql, params = rows.order_by().values(**aliases).query.sql_with_params()
    join = _join_binary if connection.vendor == "postgresql" else _join_text
    joined = ", ".join(map(join, aliases, (dtype for _, dtype in columns.values())))
    return f"SELECT {joined} FROM ({sql}) AS selected", params


def split_columns(joined: Sequence[bytes | None], columns: Selected) -> dict[str, Ints]:
    split = _split_binary if connection.vendor == "postgresql" else _split_text
    types = (dtype for _, dtype in columns.values())
    return dict(zip(columns, map(split, joined, types), strict=True))


def _join_binary(column: str, dtype: type) -> str:
    if dtype is np.datetime64:
        return f"string_agg(timestamptz_send(coalesce({column}, '-infinity')), '')"
    if dtype is np.float64:
        return f"string_agg(float8send(coalesce({column}, 'NaN')), '')"
    return f"string_agg({POSTGRES_TYPES[dtype]}send({column}::{POSTGRES_TYPES[dtype]}), '')"


def _split_binary(value: bytes | None, dtype: type) -> Ints:
    if dtype is np.datetime64:
        return np.frombuffer(value or b"", ">i8") + POSTGRES_EPOCH
    sent = ">f8" if dtype is np.float64 else f">i{POSTGRES_TYPES[dtype][-1]}"
    return np.frombuffer(value or b"", sent).astype(dtype)


def _join_text(column: str, dtype: type) -> str:
    if dtype is np.datetime64:
        # The closing comma tells one empty value from none.
        return f"CAST(group_concat(coalesce({column}, '')) || ',' AS BLOB)"
    if dtype is np.float64:
        return f"CAST(group_concat(coalesce({column}, 'nan')) AS BLOB)"
    return f"CAST(group_concat({column}) AS BLOB)"


def _split_text(value: bytes | None, dtype: type) -> Ints:
    if dtype is np.datetime64:
        return np.array((value or b"").split(b","), "datetime64[us]")[:-1].view(np.int64)
    return np.fromstring(value or b"", dtype, sep=",")


def fetch_lists(rows: QuerySet[Any], names: Sequence[str]) -> dict[str, Any]:
    """Whole columns of the model's own fields, in the order of the rows.

    Times are arrays of `datetime64` in UTC, and flags may be 0 and 1. Each column travels as one
    JSON value: the driver would give up the GIL for every row, and wait for any busy thread.
    """
    aliases = {f"column_{name}": F(name) for name in names}
    fields = [rows.model._meta.get_field(name) for name in names]
    sql, params = rows.values(**aliases).query.sql_with_params()
    joined = ", ".join(map(_join_json, aliases, fields))
    [values] = _fetch(f"SELECT {joined} FROM ({sql}) AS selected", params)
    return dict(zip(names, map(_split_json, values, fields), strict=True))


def _join_json(column: str, field: object) -> str:
    if connection.vendor == "postgresql":
        in_utc = " AT TIME ZONE 'UTC'" if isinstance(field, models.DateTimeField) else ""
        return f"json_agg({column}{in_utc})::text"
    if isinstance(field, models.FloatField):  # Any other way to text keeps only 15 digits.
        return f"json_group_array(CASE WHEN {column} IS NOT NULL THEN quote({column}) END)"
    return f"json_group_array({column})"


def _split_json(text: str | None, field: object) -> Any:
    values = json.loads(text or "[]")
    if isinstance(field, models.DateTimeField):
        return np.array(values, "datetime64[us]")
    if isinstance(field, models.FloatField) and values.count(None) < len(values):
        return [None if value is None else float(value) for value in values]
    return values


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert rows of values that are ready for the database."""
    rest = iter(rows)
    if not (first := list(islice(rest, FEW_ROWS + 1))):
        return
    target, fields = _target(model, tuple(names))
    if connection.vendor == "postgresql" and len(first) <= FEW_ROWS:
        with database().statement_cursor() as cursor:
            sql = f"INSERT INTO {target} VALUES {_marks(len(first), len(fields))}"
            cursor.execute(sql, list(chain(*first)))
        return
    rows = chain(first, rest)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor != "postgresql":
            sql = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})"
            cursor.executemany(sql, rows)  # type: ignore[arg-type]  # It takes iterators too.
            return
        with cursor.copy(f"COPY {target} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types([str(field.db_type(connection)).split("(")[0] for field in fields])
            for row in rows:
                copy.write_row(row)


@lru_cache
def _marks(rows: int, columns: int) -> str:
    marks = [f"${number}" for number in range(1, rows * columns + 1)]
    return ", ".join(f"({', '.join(row)})" for row in batched(marks, columns))


@lru_cache
def _target(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    """The table and its columns in SQL, and the columns' fields."""
    quote = connection.ops.quote_name
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    return f"{quote(model._meta.db_table)} ({columns})", fields
