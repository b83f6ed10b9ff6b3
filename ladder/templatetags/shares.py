from django import template

register = template.Library()


@register.filter
def share(fraction: float | None, decimals: int = 1) -> str:
    """A measured share in per cent. Unlike a chance, it can be all or nothing."""
    return "–" if fraction is None else f"{fraction:.{decimals}%}"
