"""One connection at a time writes or checkpoints, in the order in which they asked.

SQLite's own lock is not enough. Its waiters sleep and try again, so the unlucky wait for seconds.
And it lets a checkpoint start during a commit, which before 3.51.3 can corrupt the database:
https://sqlite.org/wal.html#walresetbug
"""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any

from core.file_locks import lock_in_turn

logger = logging.getLogger(__name__)

USUAL_WAL_BYTES = 4 * 2**20  # Where SQLite would checkpoint by itself.
LONG_WAL_BYTES = 16 * 2**20
MILLISECONDS_FOR_READERS = 500


class Connection(sqlite3.Connection):
    """Closing needs no turn: SQLite then checkpoints only if it can lock all others out."""

    def __init__(self, database: str | Path, *, timeout: float, **options: Any) -> None:
        super().__init__(database, timeout=timeout, **options)
        self.timeout = timeout
        self.lock_file, self.wal_file = Path(f"{database}-writer"), Path(f"{database}-wal")
        self.turn: FileIO | None = None
        self.keeps_turn = False
        self.wal_bytes_before = 0
        self.execute("PRAGMA wal_autocheckpoint = 0")
        self.execute(f"PRAGMA journal_size_limit = {USUAL_WAL_BYTES}")
        # A commit is on the disk before it returns, whatever this build's defaults are.
        self.execute("PRAGMA synchronous = FULL")
        self.execute("PRAGMA fullfsync = ON")
        self.execute("PRAGMA secure_delete = ON")

    def take_turn(self) -> None:
        if self.turn:
            return
        try:
            self.turn = lock_in_turn(self.lock_file, self.timeout)
        except TimeoutError:
            raise sqlite3.OperationalError("database is locked") from None
        except OSError as error:
            raise sqlite3.OperationalError(str(error)) from error
        self.wal_bytes_before = self._wal_bytes()

    def end_turn(self) -> None:
        """Does nothing until the transaction is over."""
        if not self.turn or self.in_transaction:
            return
        try:
            self._checkpoint()
        except sqlite3.OperationalError as error:  # The write itself is safe in the WAL.
            logger.warning("A checkpoint is left to the next writer: %s", error)
        finally:
            if not self.keeps_turn:
                self._let_go()

    @contextmanager
    def keeping_turn(self) -> Iterator[None]:
        """One turn for several transactions, or for a write that is no SQL statement."""
        self.take_turn()
        self.keeps_turn = True
        try:
            yield
        finally:
            self.keeps_turn = False
            self._let_go()

    def commit(self) -> None:
        super().commit()
        self.end_turn()

    def rollback(self) -> None:
        super().rollback()
        self.end_turn()

    def close(self) -> None:
        super().close()
        self._let_go()

    def _let_go(self) -> None:
        if self.turn:
            self.turn.close()
            self.turn = None

    def _checkpoint(self) -> None:
        """Readers that overlap keep the WAL from starting again, so a long one waits for them.

        It does so once in each `LONG_WAL_BYTES`, or a slow reader would delay every write.
        """
        size = self._wal_bytes()
        if size // LONG_WAL_BYTES > self.wal_bytes_before // LONG_WAL_BYTES:
            self.empty_wal()
        elif size > USUAL_WAL_BYTES:
            self.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def empty_wal(self) -> bool:
        """Call this within a turn. Returns whether the WAL's readers finished in time."""
        self.execute(f"PRAGMA busy_timeout = {MILLISECONDS_FOR_READERS}")
        try:
            [(is_busy, *_pages)] = self.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            self.execute(f"PRAGMA busy_timeout = {self.timeout * 1000:.0f}")
        return not is_busy

    def _wal_bytes(self) -> int:
        with suppress(FileNotFoundError):
            return self.wal_file.stat().st_size
        return 0
