import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from django.db.backends.sqlite3 import base
from django.db.backends.utils import CursorWrapper

from core.counters import CounterKeepingEditor
from core.sqlite3.turns import Connection

# Whatever is not listed here counts as a write.
ONLY_READS = re.compile(
    r"""\s*( SELECT | EXPLAIN | SAVEPOINT | RELEASE | ROLLBACK\ TO | BEGIN\ DEFERRED | VACUUM\ INTO
           | WITH (?! .* \b(INSERT|UPDATE|DELETE|REPLACE)\b )
           | PRAGMA (?! .* (checkpoint|vacuum|optimize) ) )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class Cursor(base.SQLiteCursorWrapper):
    """Every statement passes here, so sessions, the cache and migrations queue like the rest."""

    connection: Connection
    returned: Iterator[Any] | None = None  # The rows of a write, which were read during its turn.

    def execute(self, query: str, params: Any = None) -> Any:
        return self._run(super().execute, query, params)

    def executemany(self, query: str, param_list: Any) -> Any:
        return self._run(super().executemany, query, param_list)

    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")  # As Django's regular expression would, but sooner.
        return super().convert_query(query, param_names=param_names)

    def _run(self, execute: Callable[[str, Any], Any], query: str, params: Any) -> Any:
        self.returned = None
        if ONLY_READS.match(query):
            return execute(query, params)
        self.connection.take_turn()
        try:
            execute(query, params)
            # An INSERT with RETURNING commits only when its last row has been read.
            self.returned = iter(super().fetchall())
        finally:
            self.connection.end_turn()
        return self

    def fetchone(self) -> Any:
        return next(self.returned, None) if self.returned else super().fetchone()

    def fetchmany(self, size: int | None = 1) -> list[Any]:
        return list(islice(self.returned, size)) if self.returned else super().fetchmany(size)

    def fetchall(self) -> list[Any]:
        return list(self.returned) if self.returned else super().fetchall()

    def __iter__(self) -> Any:
        return self.returned or self


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = CounterKeepingEditor

    def get_connection_params(self) -> dict[str, Any]:
        return super().get_connection_params() | {"factory": Connection}

    def create_cursor(self, name: str | None = None) -> Cursor:
        cursor: Cursor = self.connection.cursor(factory=Cursor)
        return cursor

    # As in `core.postgresql`. Python's driver keeps statements by itself, and has no text format.

    def statement_from(
        self, sql: str, params: Sequence[Any], varying: type
    ) -> tuple[str, Sequence[Any]]:
        return sql, params

    def statement_cursor(self, *, binary: bool = False) -> CursorWrapper:
        return self.cursor()

    def binary_cursor(self) -> CursorWrapper:
        return self.cursor()
