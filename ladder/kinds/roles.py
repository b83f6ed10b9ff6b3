"""The roles of a Mafia ladder, as its setting `roles` holds them.

Histories and import fingerprints hold a role's position, so a removed role keeps its own.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from core.refusals import Refusal
from core.words import gettext as _, gettext_noop, ngettext, uncapitalised
from ladder.settings import ListSetting, Settings

MOST_ROLES = 100  # A position has to fit a signed byte.
LONGEST_ROLE_NAME = 30
NO_TEAM, TOWN, MAFIA = 0, 1, 2
SIDES = {"town": TOWN, "mafia": MAFIA, "none": NO_TEAM}
TEAMS = {"town": gettext_noop("Town"), "mafia": gettext_noop("Mafia")}
USUAL_NAMES = {
    "citizen": gettext_noop("Citizen"),
    "commissar": gettext_noop("Commissar"),
    "sergeant": gettext_noop("Sergeant"),
    "doctor": gettext_noop("Doctor"),
    "mafioso": gettext_noop("Mafioso"),
    "boss": gettext_noop("Boss"),
    "maniac": gettext_noop("Maniac"),
}
PLAIN_ROLES = {"citizen": "town", "mafioso": "mafia"}  # Stand for their teams, as in the odds.


class Role(NamedTuple):
    key: str  # What a seat stores. It never changes.
    name: str = ""  # Empty for the usual one, which is translated.
    team: str = "town"
    is_key: bool = False
    is_removed: bool = False

    @property
    def label(self) -> str:
        return self.name or _(USUAL_NAMES[self.key])

    @property
    def side(self) -> int:
        return SIDES[self.team]

    @property
    def spellings(self) -> set[str]:
        return {self.key, folded(self.label)}

    @property
    def summary(self) -> str:
        team = _(TEAMS[self.team]) if self.side else _("Neither team")
        return ", ".join(
            [self.label, uncapitalised(team), *([_("key role")] if self.is_key else [])]
        )


USUAL_ROLES = (
    Role("citizen"),
    Role("commissar", is_key=True),
    Role("sergeant", is_key=True),
    Role("doctor", is_key=True),
    Role("mafioso", team="mafia", is_key=True),
    Role("boss", team="mafia", is_key=True),
    Role("maniac", team="none"),
)


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


def key_at(position: int) -> str:
    return USUAL_ROLES[position].key if position < len(USUAL_ROLES) else f"role{position + 1}"


def roles_in(settings: Settings) -> list[Role]:
    """By position, so with those that were removed."""
    return [Role(**role) for role in settings["roles"]]


def clean_roles(given: Any) -> list[dict[str, Any]]:
    """As text, they are changes to the usual ones: `boss:Don,Lawyer:mafia,Bodyguard:town:key`.

    A refusal has the role's position as its seat.
    """
    roles = _from_text(given) if isinstance(given, str) else [Role(**role) for role in given]
    if len(roles) > MOST_ROLES:
        raise Refusal(
            ngettext(
                "A ladder can have at most %d role.",
                "A ladder can have at most %d roles.",
                MOST_ROLES,
            )
            % MOST_ROLES,
            "roles",
        )
    roles = [
        role._replace(key=key_at(position), name=" ".join(role.name.split()))
        for position, role in enumerate(roles)
    ]
    for position, role in enumerate(roles):
        if problem := _problem_with(role):
            raise Refusal(problem, "roles", position)
    owners = {role.key: role for role in roles if not role.is_removed}
    for position, role in enumerate(roles):
        if (
            not role.is_removed
            and owners.setdefault(folded(role.name) or role.key, role) is not role
        ):
            raise Refusal(_("“%s” already means another role.") % role.label, "roles", position)
    return [role._asdict() for role in roles]


def _problem_with(role: Role) -> str:
    if len(role.name) > LONGEST_ROLE_NAME or not (role.name or role.key in USUAL_NAMES):
        return (
            ngettext(
                "A role needs a name of up to %d character.",
                "A role needs a name of up to %d characters.",
                LONGEST_ROLE_NAME,
            )
            % LONGEST_ROLE_NAME
        )
    if role.key == "maniac":
        if role.team != "none" or role.is_key:
            return _("%s is in neither team, and is no key role.") % role.label
    elif role.team not in TEAMS:
        return _("The team of %s must be town or mafia.") % role.label
    elif role.key in PLAIN_ROLES and (role.is_removed or role.team != PLAIN_ROLES[role.key]):
        return _("%s is its team’s plain role, so it has to stay in that team.") % role.label
    return ""


def _from_text(text: str) -> list[Role]:
    roles = list(USUAL_ROLES)
    for item in filter(str.strip, text.split(",")):
        match [part.strip() for part in item.split(":")]:
            case [key, name] if key in USUAL_NAMES:
                position = list(USUAL_NAMES).index(key)
                roles[position] = roles[position]._replace(name=name)
            case [name, team, *rest] if rest in ([], ["key"]):
                roles.append(Role("", name, team.lower(), is_key=bool(rest)))
            case _:
                message = _("Write “%s” like boss:Don, Lawyer:mafia or Bodyguard:town:key.")
                raise Refusal(message % item.strip(), "roles")
    return roles


def _differences(before: Any, after: Any) -> Iterator[tuple[str, str, str]]:
    def in_words(role: Any) -> str:
        return Role(**role).summary if role and not role["is_removed"] else "—"

    for old, new in zip_longest(before, after):
        if in_words(old) != in_words(new):
            yield _("Role"), in_words(old), in_words(new)


ROLE_LIST = ListSetting(
    "roles",
    gettext_noop("Roles"),
    [role._asdict() for role in USUAL_ROLES],
    clean_roles,
    _differences,
)
