"""The town against the mafia, with roles, omons and a maniac."""

from collections.abc import Iterable

from core.arrays import Ints
from core.refusals import Refusal
from core.words import gettext as _, gettext_noop
from ladder.kinds.base import Kind, Team, check_choice
from ladder.kinds.columns import GameColumns, Result
from ladder.kinds.drafts import GameDraft
from ladder.kinds.fields import Field
from ladder.kinds.two_sides import results_by_side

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
OMON_SIZES = {"omon1": 1, "omon2": 2, "omon3": 3}
ROLES = {
    "citizen": gettext_noop("Citizen"),
    "commissar": gettext_noop("Commissar"),
    "sergeant": gettext_noop("Sergeant"),
    "doctor": gettext_noop("Doctor"),
    "mafioso": gettext_noop("Mafioso"),
    "boss": gettext_noop("Boss"),
    "maniac": gettext_noop("Maniac"),
}
ROLE = Field("role", gettext_noop("Role"), str, choices=ROLES, blank="", is_rated=True)
VICTIM = Field(
    "killed_by_maniac", gettext_noop("Killed by the maniac"), bool, blank=False, is_rated=True
)


class Mafia(Kind):
    key = "mafia"
    seat_fields = (ROLE, VICTIM)
    part = ROLE
    teams = (
        Team(gettext_noop("Town"), {"role": "citizen"}, 6),
        Team(gettext_noop("Mafia"), {"role": "mafioso"}, 3),
    )
    outcomes = {
        "town": gettext_noop("The town won"),
        "mafia": gettext_noop("The mafia won"),
        "omon1": gettext_noop("Single omon"),
        "omon2": gettext_noop("Double omon"),
        "omon3": gettext_noop("Triple omon"),
    }

    def check(self, game: GameDraft) -> None:
        check_choice(game.outcome, self.outcomes, "outcome")
        for index, seat in enumerate(game.seats):
            check_choice(seat.role, ROLES, "role", index)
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

    def results(self, games: GameColumns) -> Ints:
        return results_by_side(games, [Result.WIN, Result.LOSS, *[Result.DRAW] * len(OMON_SIZES)])

    def played_as(self, games: GameColumns) -> Ints:
        return games.role

    def part_groups(self, names: Iterable[tuple[int, str]]) -> dict[str, dict[str, list[int]]]:
        sides = {TOWN: _("Town"), MAFIA: _("Mafia"), NO_TEAM: _("Maniac")}
        return {
            _("By side"): {
                label: [code for code, role in enumerate(ROLES) if SIDES[role] == side]
                for side, label in sides.items()
            },
            _("By role"): {_(label): [code] for code, label in enumerate(ROLES.values())},
        }
