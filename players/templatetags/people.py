"""How a player is shown, the same on every page."""

from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from players.models import Player

register = template.Library()

GOLDEN_ANGLE = 137  # Spreads neighbouring ids round the colour wheel.


def initials(player: Player) -> str:
    return "".join(word[0] for word in player.name.split()[:2]).upper()


def hue(player: Player) -> int:
    return player.pk * GOLDEN_ANGLE % 360


@register.filter
def avatar(player: Player, size: str = "") -> SafeString:
    return mark_safe(
        f'<span class="avatar {escape(size)}" style="--hue:{hue(player)}" aria-hidden="true">'
        f"{escape(initials(player))}</span>"
    )


@register.filter
def ai_badge(player: Player) -> SafeString:
    return mark_safe(f' <span class="badge grey">{escape(_("AI"))}</span>' if player.is_ai else "")


@register.filter
def person(player: Player, shown_as: object = None, query: str = "") -> SafeString:
    """A link with the player's avatar. Give a seat as `shown_as` to show its character."""
    return mark_safe(
        f'<a class="person" href="{escape(player.get_absolute_url() + query)}">{avatar(player)}'
        f"<span>{escape(str(shown_as or player))}</span>{ai_badge(player)}</a>"
    )
