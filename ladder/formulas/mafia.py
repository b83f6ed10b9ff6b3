"""The preset `mafia`: team Elo between the town and the mafia, with omons and a maniac."""

import numpy as np

from core.arrays import Flags, Ints
from core.words import figure, gettext as _, gettext_noop
from ladder.formulas.base import advantage_points
from ladder.formulas.receipts import Receipt
from ladder.formulas.team_elo import ELO_SETTINGS, EloBetweenTeams, Stakes
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafts import GameDraft
from ladder.kinds.mafia import OMON_SIZES, Mafia
from ladder.kinds.roles import NO_TEAM, TOWN, roles_in
from ladder.settings import Setting

MOST_VICTIMS_COUNTED = 3


def victim_balance(games: GameColumns, is_key_role: Flags) -> Ints:
    """S: key roles that the maniac killed among the winners, less those among the losers."""
    victims = games.killed_by_maniac * is_key_role[games.role]
    for_town = victims * np.where(games.side == TOWN, 1, -1)
    balance = np.add.reduceat(for_town, games.bounds[:-1]) * np.where(games.outcome == 0, 1, -1)
    return np.clip(balance, -MOST_VICTIMS_COUNTED, MOST_VICTIMS_COUNTED).astype(np.int64)


class MafiaElo(EloBetweenTeams):
    key = "mafia"
    title = gettext_noop("Team Elo for Mafia")
    advantage_setting = "town_win_rate"
    own_settings = (
        *ELO_SETTINGS,
        Setting("town_win_rate", gettext_noop("Town’s win rate between equals"), 0.5, 0.05, 0.95),
        Setting(
            "victim_weight",
            gettext_noop("Weight of each key role killed by the maniac"),
            0.05,
            0,
            0.3,
        ),
        Setting("omon_weight", gettext_noop("Weight of an omon"), 0.25, 0, 1),
        Setting("omon1_score", gettext_noop("Town’s score for a single omon"), 1 / 2, 0, 1),
        Setting("omon2_score", gettext_noop("Town’s score for a double omon"), 1 / 4, 0, 1),
        Setting("omon3_score", gettext_noop("Town’s score for a triple omon"), 1 / 8, 0, 1),
    )

    def stakes(self, games: GameColumns) -> Stakes:
        settings = self.settings
        scores = np.array([1.0, 0.0, *(settings[f"{omon}_score"] for omon in OMON_SIZES)])
        is_key_role = np.array([role.is_key for role in roles_in(settings)])
        clean_win = 1.0 + settings["victim_weight"] * victim_balance(games, is_key_role)
        return Stakes(
            score=scores[games.outcome],
            weight=np.where(games.outcome < 2, clean_win, settings["omon_weight"]),
            advantage=np.full(len(games), advantage_points(settings["town_win_rate"])),
            factor=float(settings["factor"]),
        )

    def advantaged_sides(self, games: GameColumns) -> Ints:
        return np.full(len(games), TOWN)

    def team_names(self, game: GameDraft) -> list[str]:
        return [_(team.label) for team in Mafia.teams]

    def explain_weight(self, receipt: Receipt, game: GameDraft, games: GameColumns) -> None:
        stakes = self.stakes(games)
        weight = float(stakes.weight[0])
        if game.outcome in OMON_SIZES:
            receipt.add("omon", _("Omon"), [weight, weight], "× {:g}")
            receipt.notes.append(
                _(
                    "An omon is settled by lot, so it moves ratings only slightly, whoever won it. "
                    "The town scores %s of a win, and records count a draw."
                )
                % figure(stakes.score[0], "g")
            )
        elif weight != 1:
            receipt.add("victims", _("The maniac’s victims"), [weight, weight], "× {:g}")
            receipt.notes.append(
                _("The winners lost more key roles to the maniac, so their win counts for more.")
                if weight > 1
                else _("The losers lost more key roles to the maniac, so the win counts for less.")
            )
        for seat in game.seats:
            if seat.side == NO_TEAM:
                note = _("%s was the maniac, who is in neither team and whose rating never moves.")
                receipt.notes.append(note % seat.label)
