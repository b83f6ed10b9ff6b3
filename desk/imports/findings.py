"""What an import has to say: about single rows, and in sum. The page and the command share it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _, ngettext

from core.words import counted
from desk.imports.readers.sheets import Sheet

MOST_PROBLEMS_KEPT = 1000
MOST_NOTES_KEPT = 50
BAD, BYE, FORFEIT, PASSED, ODD = "bad", "bye", "forfeit", "passed", "odd"
CHANGED, LOOKALIKE = "changed", "lookalike"
MOVED, MISSING = "moved", "missing"
# Only counted: these are among the bad rows.
UNDATED, SKEWING = "undated", "skewing"
MANY_ROWS = 3


class Finding(NamedTuple):
    sheet: str
    line: int
    text: str
    game: int | None = None  # The stored game that it is about.
    changes: Sequence[tuple[str, str, str]] = ()  # What the game has, and what it would have.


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
        self.by_column: Counter[str] = Counter()  # The bad rows that a column is to blame for.

    def advice(self) -> list[str]:
        return [
            ngettext(
                "%(count)s row fails on the column “%(column)s”. Put its cells right, "
                "read it as another field, or leave it out.",
                "%(count)s rows fail on the column “%(column)s”. Put its cells right, "
                "read it as another field, or leave it out.",
                count,
            )
            % {"count": counted(count), "column": name}
            for name, count in self.by_column.most_common()
            if count >= MANY_ROWS
        ]

    def has_room(self, category: str) -> bool:
        most = MOST_PROBLEMS_KEPT if category in (BAD, CHANGED, MISSING) else MOST_NOTES_KEPT
        return self.counts[category] < most

    def add(
        self,
        category: str,
        sheet: Sheet,
        line: int,
        text: str,
        game: int | None = None,
        changes: Sequence[tuple[str, str, str]] = (),
    ) -> None:
        if self.has_room(category):
            self.kept.setdefault(category, []).append(
                Finding(str(sheet), line, text, game, changes)
            )
        self.counts[category] += 1


def titles() -> dict[str, str]:
    return {
        BAD: _("Bad rows"),
        CHANGED: _("Rows that have changed since they were imported"),
        MOVED: _("Rows that have moved among those of their day"),
        MISSING: _("Rows that have left the sheet"),
        LOOKALIKE: _("Rows that look like games already on the ladder"),
        ODD: _("Rows worth a look"),
        FORFEIT: _("Forfeits, which are kept but not rated"),
        BYE: _("Byes, which make no game"),
        PASSED: _("Rows passed over"),
    }


def additions(counts: dict[str, int]) -> str:
    """Such as "5 games, 3 new players", or nothing."""
    count = counts.get
    phrases = {
        "games": ngettext("%s game", "%s games", count("games", 0)),
        "corrections": ngettext("%s correction", "%s corrections", count("corrections", 0)),
        "new_byes": ngettext("%s bye", "%s byes", count("new_byes", 0)),
        "moves": ngettext("%s change of order", "%s changes of order", count("moves", 0)),
        "voids": ngettext("%s voided game", "%s voided games", count("voids", 0)),
        "old_byes": ngettext("%s deleted bye", "%s deleted byes", count("old_byes", 0)),
        "starts": ngettext("%s starting rating", "%s starting ratings", count("starts", 0)),
        "players": ngettext("%s new player", "%s new players", count("players", 0)),
        "names": ngettext("%s alias or character", "%s aliases and characters", count("names", 0)),
        "tournaments": ngettext("%s tournament", "%s tournaments", count("tournaments", 0)),
    }
    return ", ".join(text % counted(counts[name]) for name, text in phrases.items() if count(name))


def omissions(counts: dict[str, int]) -> str:
    """The rows that add nothing, in a sentence or two."""
    known = counts.get("known", 0) + counts.get(LOOKALIKE, 0)
    bad = counts.get(BAD, 0)
    of_known = ngettext(
        "%s game is on the ladder already.", "%s games are on the ladder already.", known
    )
    sentences = [(known, of_known), (bad, ngettext("%s row is bad.", "%s rows are bad.", bad))]
    sentences += _offers_left(counts)
    return " ".join(text % counted(count) for count, text in sentences if count)


def _offers_left(counts: dict[str, int]) -> list[tuple[int, str]]:
    changed = 0 if counts.get("corrections") else counts.get(CHANGED, 0)
    moved = 0 if counts.get("moves") else counts.get(MOVED, 0)
    missing = max(counts.get(MISSING, 0) - counts.get("voids", 0) - counts.get("old_byes", 0), 0)
    of_changed = ngettext(
        "%s row has changed, and its game stays as it is.",
        "%s rows have changed, and their games stay as they are.",
        changed,
    )
    of_moved = ngettext(
        "%s row has moved, and its game keeps its place.",
        "%s rows have moved, and their games keep their places.",
        moved,
    )
    of_missing = ngettext(
        "%s row has left the sheet, and still counts on the ladder.",
        "%s rows have left the sheet, and still count on the ladder.",
        missing,
    )
    return [(changed, of_changed), (moved, of_moved), (missing, of_missing)]


def outcome(counts: dict[str, int]) -> str:
    added = additions(counts)
    if added:
        done = _("Imported %s.") % added
    elif any(count for count, _text in _offers_left(counts)):
        done = _("The ladder was not changed.")
    else:
        done = _("There was nothing new to import.")
    return f"{done} {omissions(counts)}".strip()
