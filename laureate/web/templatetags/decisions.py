"""What waits for a member's answer, or an organiser's decision."""

from django import template
from django.db.models import Subquery
from django.utils.translation import gettext as _

from announcing.webhooks import webhooks_overseen_by
from desk.member_requests import requests_before
from ladder.access import organised_by
from laureate.web.templatetags.fragments import fragment
from matchmaking.models import Match, MatchQuerySet, QueueEntry
from players.models import Account, Player

register = template.Library()


def _disputes_before(organiser: Account) -> MatchQuerySet:
    return Match.objects.referred_on(organised_by(organiser)).decidable_by(organiser)


@register.filter
def has_decisions_due(organiser: Account) -> bool:
    """Every page asks this, so it stops at the first that it finds."""
    return (
        _disputes_before(organiser).exists()
        or any(requests_before(organiser))
        or webhooks_overseen_by(organiser).needing_attention().exists()
    )


@register.inclusion_tag("organising/decisions.html")
def decisions_due(organiser: Account) -> dict[str, int]:
    return {
        "dispute_count": _disputes_before(organiser).count(),
        "stopped_webhook_count": webhooks_overseen_by(organiser).needing_attention().count(),
        "request_count": len(list(requests_before(organiser))),
    }


@register.simple_tag
def answers_due(account: Account) -> str:
    """A badge that counts this account's invitations, pairings, reports and unread rulings."""
    asks = QueueEntry.objects.asking(Subquery(Player.objects.filter(account=account).values("pk")))
    count = Match.objects.awaiting(account).count() + asks.count()
    return fragment("count_badge", count, _("to answer"))
