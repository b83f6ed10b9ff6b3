"""Two sides of any size: the preset `teams`, and the formula that Mafia shares.

E = 1 / (1 + 10^((M − C) / 400))
R = Rt ± K · 16 · N · (P − E) · F / Nk
"""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.words import gettext as _, gettext_noop
from ladder.formulas.base import (
    Formula,
    Pairs,
    Past,
    Ranges,
    Rated,
    Ratings,
    Start,
    advantage_points,
    receipt_for,
)
from ladder.formulas.compiling import choose, compilable
from ladder.formulas.receipts import Receipt
from ladder.kinds.base import side_names
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafts import GameDraft
from ladder.kinds.two_sides import SIDE_1_SCORES
from ladder.settings import Setting

ELO_SETTINGS = (
    Setting("start_rating", gettext_noop("Starting rating"), 1500, 0, 100_000),
    Setting("factor", gettext_noop("Elo factor, per player in the game"), 16, 0.1, 200),
)


class LineUps(NamedTuple):
    k: Floats
    bounds: Ints
    player: Ints
    side: Ints


class Stakes(NamedTuple):
    """What the formula needs for each game, apart from the ratings."""

    score: Floats  # P
    weight: Floats  # F
    advantage: Floats  # Side 1's, in rating points.
    factor: float


class Working(NamedTuple):
    mean_1: float
    mean_2: float
    size_1: int
    size_2: int
    expected: float
    points: float  # What side 1 takes from side 2, before F and K.


@compilable
def expected_score(lead: float) -> float:
    return float(1 / (1 + 10 ** min(-lead / 400, 100.0)))


@compilable
def weigh(games: LineUps, game: int, ratings: Ratings, stakes: Stakes) -> Working:
    total_1 = total_2 = 0.0
    size_1 = size_2 = 0
    for seat in range(games.bounds[game], games.bounds[game + 1]):
        if games.side[seat] == 1:
            total_1 += ratings.rating[games.player[seat]]
            size_1 += 1
        elif games.side[seat] == 2:
            total_2 += ratings.rating[games.player[seat]]
            size_2 += 1
    mean_1, mean_2 = total_1 / size_1, total_2 / size_2
    expected = expected_score(mean_1 - mean_2 + stakes.advantage[game])
    players = games.bounds[game + 1] - games.bounds[game]
    points = stakes.factor * players * (stakes.score[game] - expected)
    return Working(mean_1, mean_2, size_1, size_2, expected, points)


def rate_games(games: LineUps, ratings: Ratings, stakes: Stakes, rated: Rated) -> None:
    for game in range(len(games.k)):
        working = weigh(games, game, ratings, stakes)
        if len(rated.chance):
            rated.chance[game] = working.expected
        points = games.k[game] * stakes.weight[game] * working.points
        for seat in range(games.bounds[game], games.bounds[game + 1]):
            player = games.player[seat]
            if games.side[seat] == 1:
                ratings.rating[player] += points / working.size_1
            elif games.side[seat] == 2:
                ratings.rating[player] -= points / working.size_2
            rated.rating[seat] = ratings.rating[player]


class EloBetweenTeams(Formula):
    @abstractmethod
    def stakes(self, games: GameColumns) -> Stakes: ...

    def team_names(self, game: GameDraft) -> list[str]:
        return [side_names(game, 1), side_names(game, 2)]

    def explain_weight(self, receipt: Receipt, game: GameDraft, games: GameColumns) -> None:
        """Adds whatever made F differ from 1."""

    def fill(
        self,
        games: GameColumns,
        ratings: Ratings,
        past: Past | None,
        rated: Rated,
        compiled: bool | None,
    ) -> None:
        choose(rate_games, len(games.player), compiled)(
            games.pick(LineUps), ratings, self.stakes(games), rated
        )

    def advantaged_sides(self, games: GameColumns) -> Ints:
        return games.first

    def pairs(self, games: GameColumns) -> Pairs:
        return Pairs(np.arange(len(games)), self.stakes(games).score, self.advantaged_sides(games))

    def tuning_ranges(self, own_deviations: list[float]) -> Ranges:
        return {"factor": (0.5, 100)}

    def explain(self, game: GameDraft, games: GameColumns, ratings: Ratings, past: Past) -> Receipt:
        stakes = self.stakes(games)
        working = weigh(games.pick(LineUps), 0, ratings, stakes)
        receipt = receipt_for(
            games, ratings, self.rate(games, ratings.copy(), compiled=False).rating
        )
        receipt.columns = self.team_names(game)
        receipt.chances = [working.expected, 1 - working.expected]
        receipt.add("mean", _("Mean rating"), [working.mean_1, working.mean_2], "{:.0f}")
        if not (k := float(games.k[0])):
            return receipt

        if points := stakes.advantage[0]:
            receipt.add(
                "advantage", _("Advantage, counted in the odds"), [points, -points], "{:+.1f}"
            )
        receipt.add(
            "result",
            _("Team’s points from the result"),
            [working.points, -working.points],
            "{:+.1f}",
        )
        self.explain_weight(receipt, game, games)
        if k != 1:
            receipt.add("k", _("K"), [k, k], "× {:g}")
        receipt.add("team_size", _("Shared among"), [working.size_1, working.size_2], "÷ {:g}")
        if working.size_1 != working.size_2:
            receipt.notes.append(
                _("One team gains what the other loses, so the smaller team moves more a head.")
            )
        if game.outcome == "draw" and working.points:
            receipt.notes.append(_("A draw costs the stronger side points."))
        return receipt


class TeamElo(EloBetweenTeams):
    key = "team_elo"
    title = gettext_noop("Team Elo")
    advantage_setting = "first_win_rate"
    own_settings = (
        *ELO_SETTINGS,
        Setting(
            "first_win_rate", gettext_noop("First side’s win rate between equals"), 0.5, 0.05, 0.95
        ),
    )

    def stakes(self, games: GameColumns) -> Stakes:
        points = advantage_points(self.settings["first_win_rate"])
        return Stakes(
            score=np.take(SIDE_1_SCORES, games.outcome),
            weight=np.ones(len(games.at)),
            advantage=np.array([0, points, -points])[games.first],
            factor=float(self.settings["factor"]),
        )

    def win_chance(self, one: Start, other: Start) -> float:
        return expected_score(one.rating - other.rating)
