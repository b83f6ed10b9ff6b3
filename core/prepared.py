"""Queries that are turned into SQL once in each process.

Recording a game takes about fifty small queries, and the ORM spends ten times as long building each
as the database does running it. Anywhere else, write a plain QuerySet.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar
from uuid import UUID

import numpy as np
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import get_related_populators
from django.db.models.sql import DeleteQuery, UpdateQuery

from core.arrays import Ints
from core.bulk import (
    Selected,
    columns_sql,
    fetch_sql,
    packed_ids,
    packed_texts,
    split_columns,
    unpacked_ids,
    unpacked_texts,
)

Arguments = ParamSpec("Arguments")
Built = TypeVar("Built")
Row = TypeVar("Row", bound=Model)


class Argument(NamedTuple):
    position: int


class Statement(NamedTuple):
    sql: str
    params: Sequence[Any]  # Constants, and an `Argument` wherever a value is to go.
    reading: Any = None  # Whatever it takes to make sense of the rows.

    def bound(self, values: Sequence[Any]) -> tuple[str, list[Any]]:
        sent = list(map(_sendable, values))
        return self.sql, [sent[p.position] if isinstance(p, Argument) else p for p in self.params]


class Compiled(Generic[Arguments, Built]):
    """Decorates a function that builds a query.

    The function is given stand-ins for its positional arguments, so it can only put them in
    lookups. For `__in`, a list or an array is of ids, and a set is of texts. Keyword arguments
    shape the query: they arrive as they are, and each combination is compiled by itself.
    """

    def __init__(self, build: Callable[Arguments, Built]) -> None:
        self.build: Callable[..., Built] = build
        self.statements: dict[Hashable, Statement] = {}

    def _statement(
        self,
        compile: Callable[[Built], Statement],
        values: Sequence[Any],
        shape: dict[str, Any],
    ) -> Statement:
        key = (connection.vendor, compile, *shape.items())
        if (statement := self.statements.get(key)) is None:
            built = self.build(*map(_stand_in, range(len(values)), values), **shape)
            statement = self.statements[key] = compile(built)
        return statement


class prepared(Compiled[Arguments, QuerySet[Row, Any]]):
    """For a function that gives a QuerySet."""

    def rows(self, *values: Arguments.args, **shape: Arguments.kwargs) -> list[tuple[Any, ...]]:
        """Those of a `values_list`, as the driver gives them."""
        return fetch_sql(*self._statement(_select, values, shape).bound(values))

    def all(self, *values: Arguments.args, **shape: Arguments.kwargs) -> list[Row]:
        """Model instances. `select_related` applies, but no annotation or prefetch."""
        statement = self._statement(_select_instances, values, shape)
        with connection.cursor() as cursor:
            cursor.execute(*statement.bound(values))
            return list(map(statement.reading, cursor.fetchall()))

    def first(self, *values: Arguments.args, **shape: Arguments.kwargs) -> Row | None:
        return next(iter(self.all(*values, **shape)), None)

    def delete(self, *values: Arguments.args, **shape: Arguments.kwargs) -> int:
        """Only for rows that nothing refers to: it does not cascade."""
        return _count_of(*self._statement(_delete, values, shape).bound(values))


class prepared_update(Compiled[Arguments, tuple[QuerySet[Any], dict[str, Any]]]):
    """For a function that gives rows, and their new values by field."""

    def run(self, *values: Arguments.args, **shape: Arguments.kwargs) -> int:
        return _count_of(*self._statement(_update, values, shape).bound(values))


class prepared_columns(Compiled[Arguments, tuple[QuerySet[Any], Selected]]):
    """For a function that gives the arguments of `core.bulk.fetch_columns`."""

    def fetch(self, *values: Arguments.args, **shape: Arguments.kwargs) -> dict[str, Ints]:
        statement = self._statement(_select_columns, values, shape)
        [joined] = fetch_sql(*statement.bound(values))
        return split_columns(joined, statement.reading)


def _select(rows: QuerySet[Any, Any]) -> Statement:
    return Statement(*rows.query.sql_with_params())


def _select_columns(built: tuple[QuerySet[Any], Selected]) -> Statement:
    rows, columns = built
    return Statement(*columns_sql(rows, columns), columns)


def _select_instances(rows: QuerySet[Any, Any]) -> Statement:
    """Makes instances in the way of Django's `ModelIterable`."""
    compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
    sql, params = compiler.as_sql()
    selected = [column for column, *_ in compiler.select]
    own = compiler.klass_info["select_fields"]
    names = [selected[at].target.attname for at in own]
    converters = compiler.get_converters(selected)
    related = get_related_populators(  # type: ignore[call-arg]  # The stubs are of a later Django.
        compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
    )

    def instance_from(stored: Sequence[Any]) -> Model:
        [row] = compiler.apply_converters([stored], converters)
        instance: Model = rows.model.from_db(DEFAULT_DB_ALIAS, names, [row[at] for at in own])
        for populator in related:
            populator.populate(row, instance)
        return instance

    return Statement(sql, params, instance_from)


def _update(built: tuple[QuerySet[Any], dict[str, Any]]) -> Statement:
    rows, changes = built
    query: Any = rows.query.chain(UpdateQuery)
    query.add_update_values(changes)
    return Statement(*query.sql_with_params())


def _delete(rows: QuerySet[Any, Any]) -> Statement:
    return Statement(*rows.query.chain(DeleteQuery).sql_with_params())


def _count_of(sql: str, params: Sequence[Any]) -> int:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return int(cursor.rowcount)


def _stand_in(position: int, value: Any) -> RawSQL:
    argument = Argument(position)
    if isinstance(value, set):
        return unpacked_texts(argument)
    return unpacked_ids(argument) if _is_ids(value) else RawSQL("%s", [argument])


def _sendable(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, int | float | str):
        return value
    if isinstance(value, dict):
        return connection.ops.adapt_json_value(value, None)
    if isinstance(value, UUID):
        return value.hex
    if isinstance(value, set):
        return packed_texts(value)
    return packed_ids(value) if _is_ids(value) else connection.ops.adapt_unknown_value(value)


def _is_ids(value: Any) -> bool:
    return isinstance(value, list | np.ndarray)
