import select
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from math import inf
from typing import Any, Self

import psycopg
from django.db.backends.postgresql import base, operations
from django.db.backends.utils import CursorWrapper

STATEMENTS_KEPT = 300  # By each connection. One statement counts again for other types of values.
SECONDS_TRUSTED = 1  # A network can lose a connection without a word.


class StatementCursor(psycopg.RawCursor[Any]):
    """For SQL with `$1` for its values. The server parses it once, and may keep its plan."""

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        # Left on, psycopg would count the ORM's queries too, and keep their text and values.
        self.connection.prepare_threshold = 0
        try:
            return super().execute(query, params, prepare=True)
        finally:
            self.connection.prepare_threshold = None


class BinaryCursor(psycopg.Cursor[Any]):
    """For the ORM's SQL, whose values have to be written into it."""

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        whole = psycopg.ClientCursor(self.connection).mogrify(query, params)
        return super().execute(whole.encode(), prepare=False, binary=True)


def _has_news(connection: psycopg.Connection[Any]) -> bool:
    poll = select.poll()
    poll.register(connection, select.POLLIN)
    return bool(poll.poll(0))


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: Any, params: Any) -> Any:
        """For the log of queries. psycopg does not note the text of one that it had prepared."""
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    has_writers_lock = False
    checked_at = -inf

    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.prepared_max = STATEMENTS_KEPT
        return connection

    def is_usable(self) -> bool:
        """Each request asks this. A server that ends a connection says so, and needs no query."""
        if self.connection is None or self.connection.closed:
            return False
        is_recent = time.monotonic() - self.checked_at < SECONDS_TRUSTED
        if is_recent and not self.errors_occurred and not _has_news(self.connection):
            return True
        self.checked_at = time.monotonic()
        return super().is_usable()

    @contextmanager
    def noting_writers_lock(self) -> Iterator[None]:
        """So that a write within another does not ask the server for it again."""
        self.has_writers_lock = True
        try:
            yield
        finally:
            self.has_writers_lock = False

    @contextmanager
    def beginning_with_snapshots(self) -> Iterator[None]:
        """The level then travels with BEGIN, and not in a statement of its own."""
        self.close_if_health_check_failed()
        self.ensure_connection()
        with self.wrap_database_errors:
            driver, usual = self.connection, self.connection.isolation_level
            driver.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        try:
            yield
        finally:
            if not driver.closed:
                driver.isolation_level = usual

    def statement_from(
        self, sql: str, params: Sequence[Any], varying: type
    ) -> tuple[str, Sequence[Any]]:
        """Writes the constants in, since a plan can use a partial index only if it knows them."""
        numbers = count(1)
        marks = [
            f"${next(numbers)}" if isinstance(p, varying) else self.ops.compose_sql("%s", [p])
            for p in params
        ]
        return sql % tuple(marks), [p for p in params if isinstance(p, varying)]

    def statement_cursor(self, *, binary: bool = False) -> CursorWrapper:
        cursor = self._cursor_of(StatementCursor)
        cursor.cursor.format = psycopg.pq.Format(binary)
        return cursor

    def binary_cursor(self) -> CursorWrapper:
        return self._cursor_of(BinaryCursor)

    def _cursor_of(self, kind: type[psycopg.Cursor[Any]]) -> CursorWrapper:
        """As `cursor`, so its queries are logged and its errors are Django's."""
        self.close_if_health_check_failed()
        self.ensure_connection()
        with self.wrap_database_errors:
            cursor: Any = kind(self.connection)
        return self.make_debug_cursor(cursor) if self.queries_logged else self.make_cursor(cursor)
