"""Mafia roles in cells and headings."""

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.values import NOTHING, quoted
from desk.imports.cells.words import ROLES
from ladder.kinds.mafia import Mafia


def role_key(kind: Mafia, text: str) -> str:
    """The ladder's own names come first: its Sheriff need not be the commissar."""
    role = kind.role_called(text) or kind.role_called(ROLES(text))
    return role.key if role else ""


def read_role(kind: Mafia, cell: str) -> str:
    if (key := role_key(kind, cell)) or cell in NOTHING:
        return key
    names = ", ".join(role.name or role.key for role in kind.roles)
    message = _("%(cell)s is not a role. There are: %(choices)s.")
    raise Refusal(message % {"cell": quoted(cell), "choices": names})
