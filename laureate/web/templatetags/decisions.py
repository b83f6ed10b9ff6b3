"""What waits for a member's answer, or an organiser's decision."""

from django import template
from django.utils.translation import gettext as _

from desk.member_requests import requests_before
from ladder.access import organised_by
from laureate.web.templatetags.fragments import fragment
from matchmaking.models import Match
from players.models import Account

register = template.Library()


@register.filter
def has_decisions_due(organiser: Account) -> bool:
    """Every page asks this, so it stops at the first that it finds."""
    disputes = Match.objects.referred_on(organised_by(organiser))
    return disputes.exists() or any(requests_before(organiser))


@register.inclusion_tag("organising/decisions.html")
def decisions_due(organiser: Account) -> dict[str, int]:
    return {
        "dispute_count": Match.objects.referred_on(organised_by(organiser)).count(),
        "request_count": len(list(requests_before(organiser))),
    }


@register.simple_tag
def answers_due(account: Account) -> str:
    """A badge that counts the invitations and reports waiting for this account."""
    return fragment("count_badge", Match.objects.awaiting(account).count(), _("to answer"))
