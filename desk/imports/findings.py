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

    def __init__(self, category: str, text: str) -> None:
        super().__init__(text)
        self.category = category
        self.text = text


class Findings:
    """Counts them all, and keeps the first of each category."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.kept: dict[str, list[Finding]] = {}

    def has_room(self, category: str) -> bool:
        most = MOST_PROBLEMS_KEPT if category in (BAD, CHANGED) else MOST_NOTES_KEPT
        return self.counts[category] < most

    def add(
        self, category: str, sheet: Sheet, line: int, text: str, game: int | None = None
    ) -> None:
        if self.has_room(category):
            self.kept.setdefault(category, []).append(Finding(str(sheet), line, text, game))
        self.counts[category] += 1
