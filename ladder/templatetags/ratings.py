"""How ratings, changes, tiers and form are shown, the same on every page."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from ladder.careers import Tally
from ladder.models import Ladder
from ladder.standings import Row
from ladder.systems import words
from ladder.systems.base import System
from ladder.systems.table import Result

register = template.Library()
register.filter("percent", words.percent)


@register.filter
def shown(rating: float, ladder: Ladder) -> str:
    return ladder.show(rating)


@register.filter
def coloured(change: object) -> SafeString:
    """A signed change, green if up and red if down."""
    text = str(change)
    direction = {"+": "up", "−": "down"}.get(text[:1], "soft")
    return mark_safe(f'<span class="{direction}">{escape(text)}</span>')


@register.filter
def rating(row: Row) -> SafeString:
    """The rating, with a question mark while provisional, and its deviation if it has one."""
    deviation = (
        "" if row.deviation is None else f' <small class="soft">±{row.deviation:.0f}</small>'
    )
    return mark_safe(f"<b>{row.ladder.show(row.rating)}{'?' * row.is_provisional}</b>{deviation}")


@register.filter
def status(row: Row) -> SafeString:
    """The tier, or the reason for having no rank."""
    if row.is_provisional:
        counts = {"games": row.games, "needed": row.ladder.settings["established_games"]}
        return _badge(_("%(games)d of %(needed)d games") % counts, "grey")
    if row.is_idle:
        return _badge(_("Idle"), "grey")
    tier = row.tier
    return _badge(tier.name, "gold" * tier.is_top) if tier else mark_safe("")


def _badge(text: str, colour: str) -> SafeString:
    return mark_safe(f'<span class="badge {colour}">{escape(text)}</span>')


@register.filter
def record(row: Row | Tally) -> str:
    return f"{row.wins}–{row.draws}–{row.losses}"


@register.filter
def record_heading(system: System) -> SafeString:
    letters = (
        _(system.result_words[result][0]) for result in (Result.WIN, Result.DRAW, Result.LOSS)
    )
    return format_html('<abbr title="{}">{}</abbr>', _(system.record_title), "–".join(letters))


@register.filter
def places(row: Row) -> SafeString:
    gained = row.places_gained
    if not gained:
        return mark_safe("")
    direction, arrow = ("up", "▲") if gained > 0 else ("down", "▼")
    return mark_safe(f'<span class="{direction}">{arrow}{abs(gained)}</span>')


@register.filter
def form(results: Sequence[int], system: System) -> SafeString:
    chips = _chips(type(system), get_language())
    return mark_safe(f'<span class="form">{"".join([chips[result] for result in results])}</span>')


@register.filter
def chip(result: int, system: System) -> SafeString:
    return form([result], system)


@lru_cache
def _chips(system: type[System], language: str) -> dict[int, str]:
    return {
        result: f'<abbr class="r{result:d}" title="{escape(_(word))}">{escape(_(letter))}</abbr>'
        for result, (letter, word) in system.result_words.items()
    }


@register.filter
def sparkline(values: Sequence[float]) -> SafeString:
    if len(values) < 2:
        return mark_safe("")
    high = max(values)
    scale = 99 / (high - min(values) or 1)
    points = " ".join([f"{x},{int((high - y) * scale)}" for x, y in enumerate(values)])
    return mark_safe(
        f'<svg class="spark" viewBox="0 0 {len(values) - 1} 99" preserveAspectRatio="none" '
        f'aria-hidden="true"><polyline points="{points}"/></svg>'
    )
