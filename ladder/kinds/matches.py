"""Matches between two sides: their length, their sets, and the scores that can end them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.refusals import Refusal
from core.words import gettext as _, gettext_noop
from ladder.kinds.fields import Field

LENGTH = Field("length", gettext_noop("Match length"), int, 1, 999, is_rated=True)
SETS = Field("sets", gettext_noop("Games or sets"), str, blank="", longest=200)
ONE_SET = re.compile(r"(\d{1,4}) ?[-–—−:] ?(\d{1,4})(?:[\s,;]+|$)")
LONGEST_BEST_OF = 4  # A longer match is more often called “first to”.

Scores = tuple[float, float]  # Side 1's first.


def length_of_best_of(games: int) -> int:
    if games < 1 or games % 2 == 0:
        message = _("“Best of” needs an odd number, such as 3 or 5. Or use “first to”.")
        raise Refusal(message, "length")
    return games // 2 + 1


def read_sets(text: str) -> list[Scores]:
    if ONE_SET.sub("", text).strip():
        raise Refusal(_("Write the games or sets like this: 11–7, 9–11, 11–5."), "sets")
    return [(int(one), int(other)) for one, other in ONE_SET.findall(text)]


def written_sets(sets: Sequence[Scores]) -> str:
    return ", ".join(f"{one:g}–{other:g}" for one, other in sets)


def are_storable(sets: Sequence[Scores]) -> bool:
    return not ONE_SET.sub("", text := written_sets(sets)) and not SETS.problem_with(text)


def turned_sets(text: str) -> str:
    """As side 2 sees them."""
    return written_sets([(other, one) for one, other in read_sets(text)])


@dataclass(frozen=True)
class MatchRules:
    """How one ladder's matches are counted."""

    in_points: bool = False  # As in backgammon, where a game can be worth several.
    lower_wins: bool = False

    def best_of(self, length: int) -> int | None:
        """The most games of such a match, if that is what people call it by."""
        return 2 * length - 1 if 1 < length <= LONGEST_BEST_OF and not self.in_points else None

    def in_words(self, length: int) -> str:
        games = self.best_of(length)
        return _("best of %d") % games if games else _("first to %d") % length

    def tally(self, sets: Sequence[Scores]) -> Scores:
        """What each side has towards the match's length."""
        if self.in_points:
            return sum(one for one, _other in sets), sum(other for _one, other in sets)
        higher, lower = sum(a > b for a, b in sets), sum(a < b for a, b in sets)
        return (lower, higher) if self.lower_wins else (higher, lower)

    def check_sets(self, length: int, sets: Sequence[Scores]) -> None:
        words = {"match": self.in_words(length)}
        if max(self.tally(sets)) < length:
            message = _("Nobody has won a match of “%(match)s” after these games or sets.")
            raise Refusal(message % words, "sets")
        if max(self.tally(sets[:-1])) >= length:
            message = _("A match of “%(match)s” was over before the last of these games or sets.")
            raise Refusal(message % words, "sets")

    def check_score(self, length: int, winner: float | None, loser: float | None) -> None:
        """Either score may be unknown."""
        reaches = winner is None or (winner >= length if self.in_points else winner == length)
        falls_short = loser is None or 0 <= loser < length
        if not (reaches and falls_short) or any(score % 1 for score in (winner, loser) if score):
            message = (
                _(
                    "In a match of “%(match)s”, "
                    "the winner scores %(length)d or more, and the loser less."
                )
                if self.in_points
                else _(
                    "In a match of “%(match)s”, the winner scores %(length)d, and the loser less."
                )
            )
            raise Refusal(message % {"match": self.in_words(length), "length": length}, "length")
