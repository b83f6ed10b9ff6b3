"""Queries that are turned into SQL once in each process.

Recording a game takes about fifty small queries, and the ORM spends ten times as long building each
as the database does running it. Anywhere else, write a plain QuerySet.
"""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

import numpy as np
from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

from core.bulk import fetch_sql, packed_ids, unpacked_ids

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row", bound=Model)


class Argument(NamedTuple):
    position: int


class Statement(NamedTuple):
    model: type[Model]
    sql: str
    params: Sequence[Any]  # Constants, and an `Argument` wherever a value is to go.


class prepared(Generic[Arguments, Row]):
    """Decorates a function that gives a QuerySet.

    The function is given stand-ins for its positional arguments, so it can only put them in
    lookups. A list or an array is of ids, for `__in`. Keyword arguments shape the query: they
    arrive as they are, and each combination is compiled by itself.
    """

    def __init__(self, build: Callable[Arguments, QuerySet[Row, Any]]) -> None:
        self.build: Callable[..., QuerySet[Row, Any]] = build
        self.statements: dict[object, Statement] = {}

    def rows(self, *values: Arguments.args, **shape: Arguments.kwargs) -> list[tuple[Any, ...]]:
        """Those of a `values_list`, as the driver gives them."""
        _model, sql, params = self._bound(values, shape)
        return fetch_sql(sql, params)

    def all(self, *values: Arguments.args, **shape: Arguments.kwargs) -> list[Row]:
        """Model instances. Neither `select_related` nor `prefetch_related` applies."""
        model: Any
        model, sql, params = self._bound(values, shape)
        return list(model._base_manager.raw(sql, params))

    def first(self, *values: Arguments.args, **shape: Arguments.kwargs) -> Row | None:
        return next(iter(self.all(*values, **shape)), None)

    def _bound(self, values: Sequence[Any], shape: dict[str, Any]) -> Statement:
        key = (connection.vendor, *shape.items())
        if key not in self.statements:
            rows = self.build(*map(_stand_in, range(len(values)), values), **shape)
            self.statements[key] = Statement(rows.model, *rows.query.sql_with_params())
        model, sql, params = self.statements[key]
        sent = list(map(_sendable, values))
        bound = [sent[each.position] if isinstance(each, Argument) else each for each in params]
        return Statement(model, sql, bound)


def _stand_in(position: int, value: Any) -> RawSQL:
    argument = Argument(position)
    return unpacked_ids(argument) if _is_ids(value) else RawSQL("%s", [argument])


def _sendable(value: Any) -> Any:
    if _is_ids(value):
        return packed_ids(value)
    plain = value.item() if isinstance(value, np.generic) else value
    return connection.ops.adapt_unknown_value(plain)


def _is_ids(value: Any) -> bool:
    return isinstance(value, list | np.ndarray)
