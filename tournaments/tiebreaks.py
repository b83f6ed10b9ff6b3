"""What separates players on equal points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.arrays import Floats
from core.words import signed
from ladder.kinds.base import Kind
from ladder.kinds.columns import Result
from tournaments.models import Tournament
from tournaments.results import Results


@dataclass(frozen=True, eq=False)
class TieBreak:
    key: str
    name: StrOrPromise
    heading: StrOrPromise
    meaning: StrOrPromise
    # What each seat adds, given the results and the final points of each seat's player.
    worth: Callable[[Results, Floats], Floats]
    is_signed: bool = False
    fewest_wins: bool = False

    def show(self, value: float) -> str:
        text = f"{value:.2f}".rstrip("0").rstrip(".")
        return signed(value, len(text.partition(".")[2])) if self.is_signed else text


SPREAD = TieBreak(
    "spread",
    _("Spread"),
    _("Spread"),
    _("Scores for less scores against, where scores are entered."),
    lambda results, points: np.nan_to_num(results.margin),
    is_signed=True,
)
BUCHHOLZ = TieBreak(
    "buchholz",
    _("Buchholz"),
    _("Buch."),
    _("The points of every opponent, added up."),
    lambda results, points: points[results.opponent],
)
SONNEBORN_BERGER = TieBreak(
    "sonneborn_berger",
    _("Sonneborn–Berger"),
    _("S–B"),
    _("The points of every opponent beaten, and half those of every opponent drawn with."),
    lambda results, points: points[results.opponent] * results.points,
)
WINS = TieBreak(
    "wins",
    _("Wins"),
    _("Wins"),
    _("Games won, without byes and forfeits."),
    lambda results, points: np.where(results.forfeit, 0.0, results.result == Result.WIN),
)
POPULATION = TieBreak(
    "population",
    _("Population"),
    _("Population"),
    _("Final populations, added up."),
    lambda results, points: results.population.astype(np.float64),
)
FEWER_GAMES = TieBreak(
    "fewer_games",
    _("Fewer games"),
    _("Games"),
    _("The same points from fewer games."),
    lambda results, points: np.ones(len(points)),
    fewest_wins=True,
)


def tie_breaks_for(tournament: Tournament, kind: Kind, results: Results) -> list[TieBreak]:
    """In the order in which they apply."""
    has_scores = not np.isnan(results.margin).all()
    applies = {
        SPREAD: has_scores or ("score" in kind.fields and not results.game_count),
        BUCHHOLZ: kind.two_player,
        SONNEBORN_BERGER: kind.two_player,
        WINS: True,
        POPULATION: "population" in kind.fields,
        FEWER_GAMES: not kind.two_player,
    }
    return [
        tie_break
        for tie_break, used in applies.items()
        if used and tie_break.key not in tournament.rules.needless_tie_breaks
    ]
