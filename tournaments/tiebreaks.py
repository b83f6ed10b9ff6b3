"""What separates players on equal points."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.arrays import Floats
from core.words import localised, signed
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
    is_mean: bool = False
    needs_a_game: bool = False  # Without one that isn't NaN, a player has no value and comes last.

    def show(self, value: float | None) -> str:
        if value is None:
            return ""
        text = f"{value:.2f}".rstrip("0").rstrip(".")
        return signed(value, len(text.partition(".")[2])) if self.is_signed else localised(text)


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
TOTAL_SCORE = TieBreak(
    "total_score",
    _("Total score"),
    _("Score"),
    _("The scores of all games, added up. The higher is better."),
    lambda results, points: results.score,
    needs_a_game=True,
)
LOWEST_TOTAL_SCORE = replace(
    TOTAL_SCORE,
    meaning=_("The scores of all games, added up. The lower is better."),
    fewest_wins=True,
)
MEAN_PLACE = TieBreak(
    "mean_place",
    _("Mean place"),
    _("Mean place"),
    _("The mean of the finishing places. The lower is better."),
    lambda results, points: results.place.astype(np.float64),
    fewest_wins=True,
    is_mean=True,
    needs_a_game=True,
)
SIDES_BEATEN = TieBreak(
    "sides_beaten",
    _("Sides beaten"),
    _("Beaten"),
    _("The players or teams finished above, added up over all games."),
    lambda results, points: results.sides_beaten.astype(np.float64),
)

TIE_BREAKS = {
    each.key: each
    for each in (
        *(SPREAD, BUCHHOLZ, SONNEBORN_BERGER, WINS, POPULATION),
        *(MEAN_PLACE, FEWER_GAMES, TOTAL_SCORE, SIDES_BEATEN),
    )
}


def possible_tie_breaks(kind: Kind, team_size: int | None = None) -> list[TieBreak]:
    """Those that mean something in this kind of game, in their usual order."""
    is_head_to_head = kind.two_player or bool(team_size)
    needs = {
        SPREAD: "score" in kind.fields and kind.two_sided,
        BUCHHOLZ: is_head_to_head,
        SONNEBORN_BERGER: is_head_to_head,
        POPULATION: "population" in kind.fields,
        **dict.fromkeys((MEAN_PLACE, TOTAL_SCORE, SIDES_BEATEN), "place" in kind.fields),
    }
    return [each for each in TIE_BREAKS.values() if needs.get(each, True)]


def tie_breaks_for(tournament: Tournament, kind: Kind, results: Results) -> list[TieBreak]:
    """In the order in which they apply: the organiser's, or else the usual ones."""
    chosen = [TIE_BREAKS[key] for key in tournament.tie_breaks] or _usual(tournament, kind, results)
    turned = {TOTAL_SCORE: LOWEST_TOTAL_SCORE} if kind.lower_score_wins else {}
    return [turned.get(each, each) for each in chosen]


def _usual(tournament: Tournament, kind: Kind, results: Results) -> list[TieBreak]:
    is_usual = {
        SPREAD: _is_scored(results),
        FEWER_GAMES: not tournament.is_head_to_head,
        TOTAL_SCORE: not np.isnan(results.score).any(),  # Or some totals would have gaps.
        SIDES_BEATEN: False,  # It favours those who sat at larger tables.
    }
    return [
        each
        for each in possible_tie_breaks(kind, tournament.team_size)
        if is_usual.get(each, True) and each.key not in tournament.rules.needless_tie_breaks
    ]


def _is_scored(results: Results) -> bool:
    """Whether at least half of the games have scores, which say more than 1–0 does."""
    margins = results.margin[~results.forfeit]
    known = margins[~np.isnan(margins)]
    says_more = not np.isin(known, (-1, 0, 1)).all()
    return not len(margins) or (says_more and 2 * len(known) >= len(margins))
