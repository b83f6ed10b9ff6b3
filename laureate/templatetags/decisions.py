"""What waits for an organiser's decision."""

from django import template

from ladder.access import organised_by
from laureate.members.petitions import petitions_before
from matchmaking.models import Match
from players.models import Account

register = template.Library()


@register.filter
def has_decisions_due(organiser: Account) -> bool:
    """Every page asks this, so it stops at the first that it finds."""
    disputes = Match.objects.referred_on(organised_by(organiser))
    return disputes.exists() or any(petitions_before(organiser))


@register.inclusion_tag("organising/decisions.html")
def decisions_due(organiser: Account) -> dict[str, int]:
    return {
        "dispute_count": Match.objects.referred_on(organised_by(organiser)).count(),
        "request_count": len(list(petitions_before(organiser))),
    }
