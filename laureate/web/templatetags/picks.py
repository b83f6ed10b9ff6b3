from typing import Any

from django import template

from ladder.models import Ladder
from ladder.ratings.picks import picks_on

PICKS_SUGGESTED = 200

register = template.Library()


@register.inclusion_tag("results/pick_switch.html")
def pick_switch(ladder: Ladder) -> dict[str, Any]:
    """For a form with inputs for picks: what unfolds them, and what they suggest."""
    has_picks = "pick" in ladder.kind.fields
    return {"has_picks": has_picks, "used": has_picks and picks_on(ladder, PICKS_SUGGESTED)}
