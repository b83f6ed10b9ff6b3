"""How ratings and chances are written, the same on every page."""

from django import template

from core import words
from ladder.models import Ladder

register = template.Library()
register.filter("percent", words.percent)


@register.filter
def shown(rating: float, ladder: Ladder) -> str:
    return ladder.show(rating)


@register.filter
def share(fraction: float | None, decimals: int = 1) -> str:
    """A measured share in per cent. Unlike a chance, it can be all or nothing."""
    return "–" if fraction is None else f"{fraction:.{decimals}%}"
