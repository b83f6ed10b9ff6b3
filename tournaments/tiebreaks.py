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
    _("The margins of victory less the margins of defeat, where scores are entered."),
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


TIE_BREAKS = {
    each.key: each for each in (SPREAD, BUCHHOLZ, SONNEBORN_BERGER, WINS, POPULATION, FEWER_GAMES)
}


def possible_tie_breaks(kind: Kind) -> list[TieBreak]:
    """Those that mean something in this kind of game, in their usual order."""
    needs = {
        SPREAD: "score" in kind.fields,
        BUCHHOLZ: kind.two_player,
        SONNEBORN_BERGER: kind.two_player,
        POPULATION: "population" in kind.fields,
    }
    return [each for each in TIE_BREAKS.values() if needs.get(each, True)]


def tie_breaks_for(tournament: Tournament, kind: Kind, results: Results) -> list[TieBreak]:
    """In the order in which they apply: the organiser's, or else the usual ones."""
    if tournament.tie_breaks:
        return [TIE_BREAKS[key] for key in tournament.tie_breaks]
    is_usual = {SPREAD: _is_scored(results), FEWER_GAMES: not kind.two_player}
    return [
        each
        for each in possible_tie_breaks(kind)
        if is_usual.get(each, True) and each.key not in tournament.rules.needless_tie_breaks
    ]


def _is_scored(results: Results) -> bool:
    """Whether at least half of the games have scores, which say more than 1–0 does."""
    margins = results.margin[~results.forfeit]
    known = margins[~np.isnan(margins)]
    says_more = not np.isin(known, (-1, 0, 1)).all()
    return not len(margins) or (says_more and 2 * len(known) >= len(margins))
