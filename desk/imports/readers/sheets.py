"""What every reader takes and gives: a file, and numbered rows of text."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from core.refusals import Refusal

OPENING_BYTES = 4096
QUICK_BYTES = 100_000
DAY_ZERO = date(1899, 12, 30)

Line = tuple[int, list[str]]


class Source(NamedTuple):
    name: str
    path: Path

    def opening(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(OPENING_BYTES)

    def marks(self) -> bytes:
        """The opening, with its ASCII signs as they are in any encoding of text."""
        return self.opening().replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")


@dataclass
class Sheet:
    """One way to see a file as a table: a sheet of a workbook, or text cut at one separator."""

    file: str
    lines: Callable[[], Iterator[Line]]  # Starts afresh at every call.
    length: int
    name: str = ""  # Only a workbook's sheets have one.
    encoding: str = ""
    note: str = ""  # What the user should know about how it was read.
    is_hidden: bool = False
    day_zero: date = DAY_ZERO  # What its day numbers count from.

    def __str__(self) -> str:
        return f"{self.file} ({self.name})" if self.name else self.file


@contextmanager
def blaming_file(source: Source) -> Iterator[None]:
    """Any refusal in the block names the file."""
    try:
        yield
    except Refusal as refusal:
        refusal.message = f"{source.name}: {refusal.message}"
        raise


def is_quick_to_read(path: Path) -> bool:
    if path.stat().st_size > QUICK_BYTES:
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return sum(member.file_size for member in archive.infolist()) <= 10 * QUICK_BYTES
    except zipfile.BadZipFile:
        return True
