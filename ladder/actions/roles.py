"""What a change to a Mafia ladder's roles means for its stored games."""

from django.utils.translation import gettext as _

from core.refusals import Refusal
from ladder.kinds.roles import roles_in
from ladder.models import Ladder, Seat
from ladder.settings import Settings


def check_roles(ladder: Ladder, old: Settings) -> None:
    """Void games count too, because they can be restored."""
    kept = {role.key: role.team for role in roles_in(ladder.settings) if not role.is_removed}
    for position, role in enumerate(roles_in(old)):
        if role.is_removed or kept.get(role.key) == role.team:
            continue
        if seat := Seat.objects.filter(game__ladder=ladder, role=role.key).first():
            message = (
                _("%(role)s cannot change team: game %(game)d uses it. Add a new role instead.")
                if role.key in kept
                else _("%(role)s cannot be removed: game %(game)d uses it.")
            )
            raise Refusal(message % {"role": role.label, "game": seat.game_id}, "roles", position)


def changes_key_roles(old: Settings, new: Settings) -> bool:
    """A role that only one of them has is in no game."""
    pairs = zip(roles_in(old), roles_in(new), strict=False)
    return any(before.is_key != after.is_key for before, after in pairs)
