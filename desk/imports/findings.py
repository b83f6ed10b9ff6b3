"""What an import has to say about single rows."""

from collections import Counter
from typing import NamedTuple

from desk.imports.readers.sheets import Sheet

MOST_PROBLEMS_KEPT = 1000
MOST_NOTES_KEPT = 50
BAD, BYE, FORFEIT, PASSED, ODD = "bad", "bye", "forfeit", "passed", "odd"
CHANGED, LOOKALIKE = "changed", "lookalike"
UNDATED = "undated"  # Only counted: these are among the bad rows.


class Finding(NamedTuple):
    sheet: str
    line: int
    text: str
    game: int | None = None  # The stored game that it is about.


class PassedOver(Exception):
    """The row is sound, but holds no game."""

    def __init__(self, kind: str, text: str) -> None:
        super().__init__(text)
        self.kind = kind
        self.text = text


class Findings:
    """Counts them all, and keeps the first of each kind."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.kept: dict[str, list[Finding]] = {}

    def has_room(self, kind: str) -> bool:
        most = MOST_PROBLEMS_KEPT if kind in (BAD, CHANGED) else MOST_NOTES_KEPT
        return self.counts[kind] < most

    def add(self, kind: str, sheet: Sheet, line: int, text: str, game: int | None = None) -> None:
        if self.has_room(kind):
            self.kept.setdefault(kind, []).append(Finding(str(sheet), line, text, game))
        self.counts[kind] += 1
