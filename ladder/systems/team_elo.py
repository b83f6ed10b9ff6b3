"""Two sides of any size: the preset `teams`, and the formula that Mafia shares.

E = 1 / (1 + 10^((M − C) / 400))
R = Rt ± K · 16 · N · (P − E) · F / Nk
"""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from ladder.systems.base import (
    Past,
    Ranges,
    Start,
    System,
    Team,
    advantage_points,
    receipt_for,
    side_names,
)
from ladder.systems.compiling import choose, compilable
from ladder.systems.drafts import GameDraft
from ladder.systems.receipts import Receipt
from ladder.systems.settings import Setting
from ladder.systems.table import Floats, Rated, Ratings, Table
from ladder.systems.two_sides import SIDE_1_SCORES, TwoSides
from ladder.systems.words import gettext as _
from ladder.systems.words import gettext_noop

ELO_SETTINGS = (
    Setting("start_rating", gettext_noop("Starting rating"), 0, 100_000),
    Setting("factor", gettext_noop("Elo factor, per player in the game"), 0.1, 200),
)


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
def weigh(table: Table, game: int, ratings: Ratings, stakes: Stakes) -> Working:
    total_1 = total_2 = 0.0
    size_1 = size_2 = 0
    for seat in range(table.bounds[game], table.bounds[game + 1]):
        if table.side[seat] == 1:
            total_1 += ratings.rating[table.player[seat]]
            size_1 += 1
        elif table.side[seat] == 2:
            total_2 += ratings.rating[table.player[seat]]
            size_2 += 1
    mean_1, mean_2 = total_1 / size_1, total_2 / size_2
    expected = expected_score(mean_1 - mean_2 + stakes.advantage[game])
    players = table.bounds[game + 1] - table.bounds[game]
    points = stakes.factor * players * (stakes.score[game] - expected)
    return Working(mean_1, mean_2, size_1, size_2, expected, points)


def rate_games(table: Table, ratings: Ratings, stakes: Stakes, rated: Rated) -> None:
    for game in range(len(table.at)):
        working = weigh(table, game, ratings, stakes)
        if len(rated.chance):
            rated.chance[game] = working.expected
        points = table.k[game] * stakes.weight[game] * working.points
        for seat in range(table.bounds[game], table.bounds[game + 1]):
            player = table.player[seat]
            if table.side[seat] == 1:
                ratings.rating[player] += points / working.size_1
            elif table.side[seat] == 2:
                ratings.rating[player] -= points / working.size_2
            rated.rating[seat] = ratings.rating[player]


class EloBetweenTeams(System):
    @abstractmethod
    def stakes(self, table: Table) -> Stakes: ...

    def team_names(self, game: GameDraft) -> list[str]:
        return [side_names(game, 1), side_names(game, 2)]

    def explain_weight(self, receipt: Receipt, game: GameDraft, table: Table) -> None:
        """Adds whatever made F differ from 1."""

    def rate(
        self,
        table: Table,
        ratings: Ratings,
        past: Past | None = None,
        *,
        compiled: bool | None = None,
        predict: bool = False,
    ) -> Rated:
        rated = Rated.blank(table, predict)
        choose(rate_games, len(table.player), compiled)(table, ratings, self.stakes(table), rated)
        return rated

    def side_1_scores(self, table: Table) -> Floats:
        return self.stakes(table).score

    def tuning_ranges(self, own_deviations: list[float]) -> Ranges:
        return {"factor": (0.5, 100)}

    def explain(self, game: GameDraft, table: Table, ratings: Ratings, past: Past) -> Receipt:
        stakes = self.stakes(table)
        working = weigh(table, 0, ratings, stakes)
        receipt = receipt_for(
            table, ratings, self.rate(table, ratings.copy(), compiled=False).rating
        )
        receipt.columns = self.team_names(game)
        receipt.chances = [working.expected, 1 - working.expected]
        receipt.add("mean", _("Mean rating"), [working.mean_1, working.mean_2], "{:.0f}")
        if not (k := float(table.k[0])):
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
        self.explain_weight(receipt, game, table)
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


class TeamElo(EloBetweenTeams, TwoSides):
    key = "team_elo"
    title = gettext_noop("Team Elo")
    teams = (
        Team(gettext_noop("Home"), {"side": 1}, 2),
        Team(gettext_noop("Away"), {"side": 2}, 2),
    )
    game_columns = ("first",)
    fields = frozenset({"first", "score"})
    own_settings = (
        *ELO_SETTINGS,
        Setting("first_win_rate", gettext_noop("First side’s win rate between equals"), 0.05, 0.95),
    )

    def stakes(self, table: Table) -> Stakes:
        points = advantage_points(self.settings["first_win_rate"])
        return Stakes(
            score=np.take(SIDE_1_SCORES, table.outcome),
            weight=np.ones(len(table.at)),
            advantage=np.array([0, points, -points])[table.first],
            factor=float(self.settings["factor"]),
        )

    def win_chance(self, one: Start, other: Start) -> float:
        return expected_score(one.rating - other.rating)
