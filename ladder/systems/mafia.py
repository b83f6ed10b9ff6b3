"""The preset `mafia`: team Elo between the town and the mafia, with omons and a maniac."""

import numpy as np

from ladder.systems.base import Team, advantage_points, check_choice
from ladder.systems.drafts import GameDraft
from ladder.systems.receipts import Receipt
from ladder.systems.settings import Setting
from ladder.systems.table import Ints, Result, Table
from ladder.systems.team_elo import ELO_SETTINGS, EloBetweenTeams, Stakes
from ladder.systems.two_sides import results_by_side
from ladder.systems.words import gettext as _
from ladder.systems.words import gettext_noop
from players.refusals import Refusal

NO_TEAM, TOWN, MAFIA = 0, 1, 2
SIDES = {
    "citizen": TOWN,
    "commissar": TOWN,
    "sergeant": TOWN,
    "doctor": TOWN,
    "mafioso": MAFIA,
    "boss": MAFIA,
    "maniac": NO_TEAM,
}
IS_KEY_ROLE = np.array([role not in ("citizen", "maniac") for role in SIDES])
OMON_SIZES = {"omon1": 1, "omon2": 2, "omon3": 3}
MOST_VICTIMS_COUNTED = 3


def victim_balance(table: Table) -> Ints:
    """S: key roles that the maniac killed among the winners, less those among the losers."""
    victims = table.killed_by_maniac * IS_KEY_ROLE[table.role]
    for_town = victims * np.where(table.side == TOWN, 1, -1)
    balance = np.add.reduceat(for_town, table.bounds[:-1]) * np.where(table.outcome == 0, 1, -1)
    return np.clip(balance, -MOST_VICTIMS_COUNTED, MOST_VICTIMS_COUNTED).astype(np.int64)


class Mafia(EloBetweenTeams):
    key = "mafia"
    title = gettext_noop("Team Elo for Mafia")
    teams = (
        Team(gettext_noop("Town"), {"role": "citizen"}, 6),
        Team(gettext_noop("Mafia"), {"role": "mafioso"}, 3),
    )
    advantage_setting = "town_win_rate"
    seat_columns = ("role", "killed_by_maniac")
    fields = frozenset(seat_columns)
    outcomes = {
        "town": gettext_noop("The town won"),
        "mafia": gettext_noop("The mafia won"),
        "omon1": gettext_noop("Single omon"),
        "omon2": gettext_noop("Double omon"),
        "omon3": gettext_noop("Triple omon"),
    }
    roles = {
        "citizen": gettext_noop("Citizen"),
        "commissar": gettext_noop("Commissar"),
        "sergeant": gettext_noop("Sergeant"),
        "doctor": gettext_noop("Doctor"),
        "mafioso": gettext_noop("Mafioso"),
        "boss": gettext_noop("Boss"),
        "maniac": gettext_noop("Maniac"),
    }
    own_settings = (
        *ELO_SETTINGS,
        Setting("town_win_rate", gettext_noop("Town’s win rate between equals"), 0.05, 0.95),
        Setting(
            "victim_weight", gettext_noop("Weight of each key role killed by the maniac"), 0, 0.3
        ),
        Setting("omon_weight", gettext_noop("Weight of an omon"), 0, 1),
        Setting("omon1_score", gettext_noop("Town’s score for a single omon"), 0, 1),
        Setting("omon2_score", gettext_noop("Town’s score for a double omon"), 0, 1),
        Setting("omon3_score", gettext_noop("Town’s score for a triple omon"), 0, 1),
    )

    def check(self, game: GameDraft) -> None:
        check_choice(game.outcome, self.outcomes, "outcome")
        for index, seat in enumerate(game.seats):
            check_choice(seat.role, self.roles, "role", index)
            seat.side = SIDES[seat.role]
        sides = [seat.side for seat in game.seats]
        town, mafia, maniacs = sides.count(TOWN), sides.count(MAFIA), sides.count(NO_TEAM)
        if not town:
            raise Refusal(_("The town has no player."), "seats")
        if not mafia:
            raise Refusal(_("The mafia has no player."), "seats")
        if maniacs > 1:
            raise Refusal(_("A game has at most one maniac."), "seats")
        if (size := OMON_SIZES.get(game.outcome, 0)) > min(town, mafia):
            raise Refusal(
                _("This omon needs %(size)d a side. The mafia had %(mafia)d, the town %(town)d.")
                % {"size": size, "mafia": mafia, "town": town},
                "outcome",
            )
        for index, seat in enumerate(game.seats):
            if seat.killed_by_maniac and not maniacs:
                message = _("%s is marked as killed by the maniac, but the game has no maniac.")
                raise Refusal(message % seat.label, "killed_by_maniac", index)
            if seat.killed_by_maniac and seat.side == NO_TEAM:
                raise Refusal(
                    _("The maniac cannot be their own victim."), "killed_by_maniac", index
                )

    def headline(self, game: GameDraft) -> str:
        return _(self.outcomes[game.outcome])

    def stakes(self, table: Table) -> Stakes:
        settings = self.settings
        scores = np.array([1.0, 0.0, *(settings[f"{omon}_score"] for omon in OMON_SIZES)])
        clean_win = 1.0 + settings["victim_weight"] * victim_balance(table)
        return Stakes(
            score=scores[table.outcome],
            weight=np.where(table.outcome < 2, clean_win, settings["omon_weight"]),
            advantage=np.full(len(table.at), advantage_points(settings["town_win_rate"])),
            factor=float(settings["factor"]),
        )

    def results(self, table: Table) -> Ints:
        return results_by_side(table, [Result.WIN, Result.LOSS, *[Result.DRAW] * len(OMON_SIZES)])

    def advantaged_sides(self, table: Table) -> Ints:
        return np.full(len(table.at), TOWN)

    def parts(self, table: Table) -> Ints:
        return table.role

    def part_groups(self, names: dict[int, str]) -> dict[str, dict[str, list[int]]]:
        sides = {TOWN: _("Town"), MAFIA: _("Mafia"), NO_TEAM: _("Maniac")}
        return {
            _("By side"): {
                label: [code for code, role in enumerate(self.roles) if SIDES[role] == side]
                for side, label in sides.items()
            },
            _("By role"): {_(label): [code] for code, label in enumerate(self.roles.values())},
        }

    def team_names(self, game: GameDraft) -> list[str]:
        return [_(team.label) for team in self.teams]

    def explain_weight(self, receipt: Receipt, game: GameDraft, table: Table) -> None:
        stakes = self.stakes(table)
        weight = float(stakes.weight[0])
        if game.outcome in OMON_SIZES:
            receipt.add("omon", _("Omon"), [weight, weight], "× {:g}")
            receipt.notes.append(
                _(
                    "An omon is settled by lot, so it moves ratings only slightly, whoever won it. "
                    "The town scores %g of a win, and records count a draw."
                )
                % stakes.score[0]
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
