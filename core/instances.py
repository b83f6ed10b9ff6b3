"""Model instances from rows, several times faster than a QuerySet makes them."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model
from django.db.models.base import ModelState


class InstanceReader:
    """For one model in a compiled query, and for those that `select_related` joins to it.

    As in unpickling, no `__init__` runs and no signal is sent. As with `prefetch_related`, rows
    that refer to the same one share its instance.
    """

    def __init__(self, compiler: Any, joined: dict[str, Any] | None = None) -> None:
        own = joined or compiler.klass_info
        self.model: type[Model] = own["model"]
        self.positions: list[int] = own["select_fields"]
        columns = [compiler.select[at][0] for at in self.positions]
        self.names = [column.target.attname for column in columns]
        self.pk_position = self.positions[self.names.index(self.model._meta.pk.attname)]
        self.converters = [
            (at, convert, column, compiler.connection)
            for at, (converters, column) in compiler.get_converters(columns).items()
            for convert in converters
        ]
        self.has_own_from_db = any("from_db" in vars(base) for base in self._own_classes())
        self.related = [
            (InstanceReader(compiler, each), each["local_setter"], each["remote_setter"])
            for each in own.get("related_klass_infos", [])
        ]

    def _own_classes(self) -> Iterable[type]:
        return (base for base in self.model.__mro__ if base is not Model)

    def read(self, rows: Sequence[Sequence[Any]]) -> list[Any]:
        if not rows:
            return []
        instances = list(map(self._instance, self._converted(rows)))
        for reader, attach, attach_back in self.related:
            at = reader.pk_position
            distinct = {row[at]: row for row in rows if row[at] is not None}
            found = dict(zip(distinct, reader.read(list(distinct.values())), strict=True))
            for instance, row in zip(instances, rows, strict=True):
                attach(instance, other := found.get(row[at]))
                if other is not None:
                    attach_back(other, instance)
        return instances

    def _converted(self, rows: Sequence[Sequence[Any]]) -> Iterable[tuple[Any, ...]]:
        whole = list(zip(*rows, strict=True))
        columns: list[Iterable[Any]] = [whole[at] for at in self.positions]
        for at, convert, column, connection in self.converters:
            columns[at] = map(convert, columns[at], repeat(column), repeat(connection))
        return zip(*columns, strict=True)

    def _instance(self, values: tuple[Any, ...]) -> Model:
        if self.has_own_from_db:
            return self.model.from_db(DEFAULT_DB_ALIAS, self.names, values)
        instance, state = object.__new__(self.model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        instance.__dict__ = dict(zip(self.names, values, strict=True), _state=state)
        return instance
