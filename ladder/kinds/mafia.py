"""The town against the mafia, with roles, omons and a maniac."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from core.arrays import Ints
from core.refusals import Refusal
from core.words import gettext as _, gettext_noop
from ladder.kinds.base import Kind, Team, check_choice
from ladder.kinds.columns import GameColumns, Result
from ladder.kinds.drafts import GameDraft
from ladder.kinds.fields import Field
from ladder.kinds.roles import MAFIA, NO_TEAM, ROLE_LIST, TOWN, Role, folded, roles_in
from ladder.kinds.two_sides import results_by_side
from ladder.settings import Settings

OMON_SIZES = {"omon1": 1, "omon2": 2, "omon3": 3}
# Each ladder's kind has a copy of this, with that ladder's roles as its choices.
ROLE = Field("role", gettext_noop("Role"), str, blank="", is_rated=True)
BONUS = Field("bonus", gettext_noop("Bonus"), float, -10, 10)
VICTIM = Field(
    "killed_by_maniac", gettext_noop("Killed by the maniac"), bool, blank=False, is_rated=True
)


class Mafia(Kind):
    key = "mafia"
    seat_fields: tuple[Field, ...] = (ROLE, VICTIM, BONUS)
    own_lists = (ROLE_LIST,)
    part = ROLE
    usual_table = 10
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

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._by_position = roles_in(settings)
        self.roles = [role for role in self._by_position if not role.is_removed]
        labels = {role.key: role.label for role in self._by_position}
        self.seat_fields = tuple(
            replace(field, choices=labels) if field is ROLE else field for field in self.seat_fields
        )

    @property
    def parts(self) -> dict[str, str]:
        return {role.key: role.label for role in self.roles}

    @cached_property
    def _by_spelling(self) -> dict[str, Role]:
        return {spelling: role for role in self.roles for spelling in role.spellings}

    def role_called(self, text: str) -> Role | None:
        """By its key, or by its name on this ladder."""
        return self._by_spelling.get(text) or self._by_spelling.get(folded(text))

    def check(self, game: GameDraft) -> None:
        check_choice(game.outcome, self.outcomes, "outcome")
        for index, seat in enumerate(game.seats):
            if not (role := self.role_called(seat.role)):
                names = ", ".join(each.name or each.key for each in self.roles)
                message = _("%(name)s: Role must be one of: %(roles)s.")
                raise Refusal(message % {"name": seat.label, "roles": names}, "role", index)
            seat.role, seat.side = role.key, role.side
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
        roles = list(enumerate(self._by_position))
        maniac = next(role.label for _code, role in roles if role.side == NO_TEAM)
        sides = {TOWN: _("Town"), MAFIA: _("Mafia"), NO_TEAM: maniac}
        return {
            _("By side"): {
                label: [code for code, role in roles if role.side == side]
                for side, label in sides.items()
            },
            _("By role"): {role.label: [code] for code, role in roles if not role.is_removed},
        }
