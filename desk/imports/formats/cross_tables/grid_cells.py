"""The games that two players' cells in a grid tell of."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from desk.imports.answers import Question
from desk.imports.cells.results import CHESS_RESULTS, DRAW, NIL, CellResult, ResultReader, Scores
from desk.imports.cells.values import NOTHING
from desk.imports.formats.cross_tables.tables import number
from desk.imports.formats.recorders import Recorder
from desk.imports.meanings import AS_WRITTEN, NEITHER_CAME, UNPLAYED, UnknownValue
from ladder.kinds.base import outcome_of

MOST_MEETINGS = 100
SCORE = re.compile(r"[\d½] ?[-–—:/] ?[\d½]")
POINTS = {"1": 1, "½": 0.5, "=": 0.5, "0": 0, "w": 1, "d": 0.5, "l": 0, "+": 1, "-": 0}
WORDS = {"0.5": "½", "0,5": "½", ".5": "½", "1/2": "½", "win": "w", "draw": "d", "loss": "l"}
WORDS |= {"1.0": "1", "0.0": "0", "1,0": "1", "0,0": "0", "–": "-", "−": "-"}
WORDS |= {"1f": "+", "1k": "+", "0f": "-", "0k": "-"}


class Meeting(NamedTuple):
    """One game, as the player of the upper row sees it."""

    outcome: str
    scores: Sequence[float | None] = (None, None)
    unrated: str = ""
    first: int = 0
    sets: Sequence[Scores] = ()


DOUBLE_FORFEIT = Meeting(DRAW, unrated="forfeit")

Pair = tuple[str, str]
Reader = Callable[[str, str], list[Meeting]]  # Raises ValueError for cells that make no result.


def reader_for(pairs: list[Pair], recorder: Recorder) -> Reader:
    answer = recorder.answers.grid
    filled = [pair for pair in pairs if not NOTHING.issuperset(pair)]
    both = [pair for pair in filled if NOTHING.isdisjoint(pair)]
    if _most(lambda *pair: any(SCORE.search(text) for text in pair if text != "1/2"), filled):
        return ScoreCells(filled, recorder).reader(both)
    if not answer and (_most(_are_marks, filled) or not _most(_are_numbers, both)):
        return by_marks
    told = {tuple(sorted(number(text) or 0 for text in pair)) for pair in both}
    if not answer and told == {(0, 3), (1, 1)}:
        return _by_league_points
    choices = {
        "scores": _("A player’s score in one game"),
        "points": _("A player’s points from several games: 1 for a win, ½ for a draw"),
        "league": _("League points for one game, such as 2 for a win and 1 for a draw"),
    }
    if answer not in choices:
        raise Question(_("What is each number in the cross-table?"), "grid", choices)
    return {"scores": _by_own_scores, "points": _by_points, "league": _by_league_points}[answer]


def _most(test: Callable[[str, str], bool], pairs: list[Pair]) -> bool:
    return 2 * sum(test(*pair) for pair in pairs) > len(pairs)


def _are_marks(own: str, theirs: str) -> bool:
    try:
        return bool(by_marks(own, theirs))
    except ValueError:
        return False


def _marks(text: str) -> str:
    marks = "".join(WORDS.get(word, word) for word in text.lower().lstrip("'").split())
    if not set(marks) <= POINTS.keys() or len(marks) > MOST_MEETINGS:
        raise ValueError
    return marks


def by_marks(own: str, theirs: str) -> list[Meeting]:
    """As in “1”, or “1 ½” for two games. Either cell may be empty."""
    ours, others = (
        "" if text in NOTHING and "+" not in own + theirs else _marks(text)
        for text in (own, theirs)
    )
    if ours == others and ours in ("0", "-"):
        return [DOUBLE_FORFEIT]
    points = [POINTS[mark] for mark in ours] or [1 - POINTS[mark] for mark in others]
    if ours and others and points != [1 - POINTS[mark] for mark in others]:
        raise ValueError
    return [
        Meeting(outcome_of((won, 1 - won)), unrated="forfeit" if mark in "+-" else "")
        for won, mark in zip(points, ours or others, strict=True)
    ]


class ScoreCells:
    """Cells such as “3-1”, “W 3-1”, “6-3 6-4” or “½-½”, with the row's player first."""

    def __init__(self, pairs: list[Pair], recorder: Recorder) -> None:
        self.answer, self.meanings = recorder.answers.grid, recorder.reading.meanings
        read = ResultReader({}, {})
        self.results = {text: read(text) for pair in pairs for text in pair}
        scores = {each.scores for each in self.results.values() if each and each.scores} - {NIL}
        self.is_chess = scores <= CHESS_RESULTS
        has_draws = any(one == other for one, other in scores)
        self.nil_guess = "" if not has_draws else NEITHER_CAME if self.is_chess else AS_WRITTEN

    def reader(self, both: list[Pair]) -> Reader:
        """`both` are the pairs of which neither cell is empty."""
        if not both or _most(self._mirror_each_other, both):
            return self._mirrored
        choices = {
            "once": _("One game, with the score of the upper row’s player first"),
            "twice": _("Two games, at home and away"),
        }
        if self.answer not in choices and _most(str.__eq__, both):
            message = _("Each pair of players has the same score in both cells. What is it?")
            raise Question(message, "grid", choices)
        return self._repeated if self.answer == "once" else self._home_and_away

    def _mirror_each_other(self, own: str, theirs: str) -> bool:
        other = self.results[theirs]
        return bool(other) and self.results[own] == (other and other.turned())

    def _mirrored(self, own: str, theirs: str) -> list[Meeting]:
        return _agreed(self._meetings(own), self._meetings(theirs, is_turned=True))

    def _repeated(self, own: str, theirs: str) -> list[Meeting]:
        return _agreed(self._meetings(own), self._meetings(theirs))

    def _home_and_away(self, own: str, theirs: str) -> list[Meeting]:
        at_home, away = self._meetings(own), self._meetings(theirs, is_turned=True)
        return [m._replace(first=1) for m in at_home] + [m._replace(first=2) for m in away]

    def _meetings(self, text: str, is_turned: bool = False) -> list[Meeting]:
        if (result := self.results[text]) is None:
            raise ValueError
        result = result.turned() if is_turned else result
        if result == CellResult() or result.incident == "unplayed":
            return []
        if result.incident == "forfeit" and result.outcome:
            return [Meeting(result.outcome, unrated="forfeit")]
        if result.incident or not (result.outcome or result.scores):
            raise ValueError
        if result.scores == NIL and (meant := self._meaning_of_nil()) != AS_WRITTEN:
            return [DOUBLE_FORFEIT] if meant == NEITHER_CAME else []
        if not result.scores or self.is_chess:
            return [Meeting(result.outcome or outcome_of(result.scores or NIL))]
        return [Meeting(result.outcome, result.scores, sets=result.sets)]

    def _meaning_of_nil(self) -> str:
        choices = {NEITHER_CAME: _("Neither side came"), AS_WRITTEN: _("A real score")}
        choices[UNPLAYED] = _("No game")
        if not (meant := self.meanings.answer("0-0", choices, self.nil_guess)):
            message = _("Where no other game is drawn, 0–0 may be no game.")
            raise UnknownValue(message, "0-0", choices)
        return meant


def _agreed(ours: list[Meeting], others: list[Meeting]) -> list[Meeting]:
    if ours and others and ours != others:
        raise ValueError
    return ours or others


def _are_numbers(own: str, theirs: str) -> bool:
    return None not in (number(own), number(theirs))


def _numbers(own: str, theirs: str) -> Scores:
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
    draws = [Meeting(DRAW)] if ours % 1 else []
    return [Meeting(outcome) for _turn, outcome in sorted(wins)] + draws
