"""Queries that are turned into SQL once in each process, and that PostgreSQL keeps prepared.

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
from django.db.models.sql import DeleteQuery, UpdateQuery

from core.arrays import Ints
from core.bulk import (
    Selected,
    columns_sql,
    packed_ids,
    packed_texts,
    split_columns,
    unpacked_ids,
    unpacked_texts,
)
from core.database import database
from core.instances import InstanceReader

Arguments = ParamSpec("Arguments")
Built = TypeVar("Built")
Row = TypeVar("Row", bound=Model)

FEW_IDS = 100  # More get a statement of their own, as they may need another plan.


class Argument(NamedTuple):
    position: int


class Statement(NamedTuple):
    sql: str
    params: Sequence[Any]  # Constants, and an `Argument` wherever a value is to go.
    reading: Any = None  # Whatever it takes to make sense of the rows.

    def fetch(self, values: Sequence[Any], *, binary: bool = False) -> list[tuple[Any, ...]]:
        with database().statement_cursor(binary=binary) as cursor:
            cursor.execute(self.sql, self._bound(values))
            return list(cursor.fetchall())

    def change(self, values: Sequence[Any]) -> int:
        """Returns the number of rows."""
        with database().statement_cursor() as cursor:
            cursor.execute(self.sql, self._bound(values))
            return int(cursor.rowcount)

    def _bound(self, values: Sequence[Any]) -> list[Any]:
        sent = list(map(_sendable, values))
        return [sent[p.position] if isinstance(p, Argument) else p for p in self.params]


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
        key = (compile, *map(_are_few_ids, values), *shape.items())
        if (statement := self.statements.get(key)) is None:
            built = self.build(*map(_stand_in, range(len(values)), values), **shape)
            sql, params, reading = compile(built)
            sql, params = database().statement_from(sql, params, varying=Argument)
            statement = self.statements[key] = Statement(sql, params, reading)
        return statement


class prepared(Compiled[Arguments, QuerySet[Row, Any]]):
    """For a function that gives a QuerySet."""

    def rows(self, *values: Arguments.args, **shape: Arguments.kwargs) -> list[tuple[Any, ...]]:
        """Those of a `values_list`, as the driver gives them."""
        return self._statement(_select, values, shape).fetch(values, binary=True)

    def all(self, *values: Arguments.args, **shape: Arguments.kwargs) -> list[Row]:
        """Model instances. `select_related` applies, but no annotation or prefetch."""
        statement = self._statement(_select_instances, values, shape)
        reader: InstanceReader = statement.reading
        return reader.read(statement.fetch(values))

    def first(self, *values: Arguments.args, **shape: Arguments.kwargs) -> Row | None:
        return next(iter(self.all(*values, **shape)), None)

    def delete(self, *values: Arguments.args, **shape: Arguments.kwargs) -> int:
        """Only for rows that nothing refers to: it does not cascade."""
        return self._statement(_delete, values, shape).change(values)


class prepared_update(Compiled[Arguments, tuple[QuerySet[Any], dict[str, Any]]]):
    """For a function that gives rows, and their new values by field."""

    def run(self, *values: Arguments.args, **shape: Arguments.kwargs) -> int:
        return self._statement(_update, values, shape).change(values)


class prepared_columns(Compiled[Arguments, tuple[QuerySet[Any], Selected]]):
    """For a function that gives the arguments of `core.bulk.fetch_columns`."""

    def fetch(self, *values: Arguments.args, **shape: Arguments.kwargs) -> dict[str, Ints]:
        statement = self._statement(_select_columns, values, shape)
        [joined] = statement.fetch(values, binary=True)
        return split_columns(joined, statement.reading)


def _select(rows: QuerySet[Any, Any]) -> Statement:
    return Statement(*rows.query.sql_with_params())


def _select_columns(built: tuple[QuerySet[Any], Selected]) -> Statement:
    rows, columns = built
    return Statement(*columns_sql(rows, columns), columns)


def _select_instances(rows: QuerySet[Any, Any]) -> Statement:
    compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
    sql, params = compiler.as_sql()
    return Statement(sql, params, InstanceReader(compiler))


def _update(built: tuple[QuerySet[Any], dict[str, Any]]) -> Statement:
    rows, changes = built
    query: Any = rows.query.chain(UpdateQuery)
    query.add_update_values(changes)
    return Statement(*query.sql_with_params())


def _delete(rows: QuerySet[Any, Any]) -> Statement:
    return Statement(*rows.query.chain(DeleteQuery).sql_with_params())


def _stand_in(position: int, value: Any) -> RawSQL:
    argument = Argument(position)
    if isinstance(value, set):
        return unpacked_texts(argument)
    if _is_ids(value):
        return unpacked_ids(argument, are_few=_are_few_ids(value))
    return RawSQL("%s", [argument])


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
    return isinstance(value, (list, np.ndarray))


def _are_few_ids(value: Any) -> bool:
    return _is_ids(value) and len(value) <= FEW_IDS
