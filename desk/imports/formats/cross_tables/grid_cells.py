"""The games that two players' cells in a grid tell of."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from desk.imports.answers import Question
from desk.imports.cells.values import NOTHING
from desk.imports.formats.cross_tables.tables import (
    number,
)
from ladder.kinds.base import outcome_of

MOST_MEETINGS = 100
SCORE = re.compile(r"(\d{1,4}) ?[-–—:] ?(\d{1,4})")
POINTS = {"1": 1, "½": 0.5, "=": 0.5, "0": 0, "w": 1, "d": 0.5, "l": 0, "+": 1, "-": 0}
WORDS = {"0.5": "½", "0,5": "½", ".5": "½", "1/2": "½", "win": "w", "draw": "d", "loss": "l"}
WORDS |= {"1.0": "1", "0.0": "0", "1,0": "1", "0,0": "0", "–": "-", "−": "-"}
SCORES, POINTS_IN_ALL = "scores", "points"


class Meeting(NamedTuple):
    """One game, as the player of the upper row sees it."""

    outcome: str
    scores: tuple[float | None, float | None] = (None, None)
    unrated: str = ""
    first: int = 0


Reader = Callable[[str, str], list[Meeting]]  # From the two cells of a pair of players.


def reader_for(pairs: list[tuple[str, str]], answer: str) -> Reader:
    def most(test: Callable[[str, str], object], among: list[tuple[str, str]]) -> bool:
        return 2 * sum(bool(test(*pair)) for pair in among) > len(among)

    def are_marks(own: str, theirs: str) -> object:
        try:
            return by_marks(own, theirs)
        except ValueError:
            return False

    filled = [pair for pair in pairs if not NOTHING.issuperset(pair)]
    both = [pair for pair in filled if NOTHING.isdisjoint(pair)]
    if most(lambda own, theirs: SCORE.search(own + theirs), filled):
        is_mirrored = most(lambda own, theirs: _scores(own) == _scores(theirs, -1), both)
        return _by_scores if is_mirrored or not both else _home_and_away
    if not answer and (most(are_marks, filled) or not most(_are_numbers, both)):
        return by_marks
    told = {tuple(sorted(number(text) or 0 for text in pair)) for pair in both}
    if not answer and told <= {(0, 3), (1, 1)} and (1, 1) in told and len(told) > 1:
        return _by_league_points
    choices = {
        SCORES: _("A player’s score in one game"),
        POINTS_IN_ALL: _("A player’s points from several games: 1 for a win, ½ for a draw"),
        "league": _("League points for one game, such as 2 for a win and 1 for a draw"),
    }
    if answer not in choices:
        raise Question(_("What is each number in the cross-table?"), "grid", choices)
    return {SCORES: _by_own_scores, POINTS_IN_ALL: _by_points}.get(answer, _by_league_points)


def _marks(text: str) -> list[str]:
    words = [WORDS.get(word, word) for word in text.lower().lstrip("'").split()]
    marks = [mark for word in words for mark in word]
    if not set(marks) <= POINTS.keys() or len(marks) > MOST_MEETINGS:
        raise ValueError
    return marks


def by_marks(own: str, theirs: str) -> list[Meeting]:
    """As in “1”, or “1 ½” for two games. Either cell may be empty."""
    ours, others = (
        [] if text in NOTHING and "+" not in own + theirs else _marks(text)
        for text in (own, theirs)
    )
    points = [POINTS[mark] for mark in ours] or [1 - POINTS[mark] for mark in others]
    if ours and others and points != [1 - POINTS[mark] for mark in others]:
        raise ValueError
    unrated = ["forfeit" if mark in "+-" else "" for mark in ours or others]
    return [
        Meeting(outcome_of((p, 1 - p)), unrated=u) for p, u in zip(points, unrated, strict=True)
    ]


def _scores(text: str, way: int = 1) -> list[tuple[float, ...]]:
    return [tuple(map(float, pair[::way])) for pair in SCORE.findall(text)]


def _scored(text: str, way: int, first: int = 0) -> Iterator[Meeting]:
    if text not in NOTHING and not SCORE.fullmatch(text.lstrip("'")):
        raise ValueError
    for own, theirs in _scores(text, way):
        yield Meeting("", (own, theirs), first=first)


def _by_scores(own: str, theirs: str) -> list[Meeting]:
    ours, others = list(_scored(own, 1)), list(_scored(theirs, -1))
    if ours and others and ours != others:
        raise ValueError
    return ours or others


def _home_and_away(own: str, theirs: str) -> list[Meeting]:
    return [*_scored(own, 1, first=1), *_scored(theirs, -1, first=2)]


def _are_numbers(own: str, theirs: str) -> bool:
    return None not in (number(own), number(theirs))


def _numbers(own: str, theirs: str) -> tuple[float, float]:
    if not _are_numbers(own, theirs):
        raise ValueError
    return number(own) or 0, number(theirs) or 0


def _by_own_scores(own: str, theirs: str) -> list[Meeting]:
    return [Meeting("", scores)] if any(scores := _numbers(own, theirs)) else []


def _by_league_points(own: str, theirs: str) -> list[Meeting]:
    return [Meeting(outcome_of(points))] if any(points := _numbers(own, theirs)) else []


def _by_points(own: str, theirs: str) -> list[Meeting]:
    """Totals hide the draws, so there are as few as they allow. Wins take turns."""
    ours, others = _numbers(own, theirs)
    if min(ours, others) < 0 or ours + others > MOST_MEETINGS or (ours + others) % 1 or ours % 0.5:
        raise ValueError
    wins = [(turn, "side1") for turn in range(int(ours))]
    wins += [(turn, "side2") for turn in range(int(others))]
    return [Meeting(outcome) for _turn, outcome in sorted(wins)] + [Meeting("draw")] * bool(
        ours % 1
    )
