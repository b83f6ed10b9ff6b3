"""What waits for a member's answer, or an organiser's decision."""

from typing import Any

from django import template
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from announcing.models import Receiver
from announcing.webhooks import webhooks_overseen_by
from core.prepared import prepared
from desk.member_requests import requests_before
from ladder.access import organised_by, organised_ids
from ladder.models import Ladder
from laureate.web.templatetags.fragments import fragment
from matchmaking.models import Match, MatchQuerySet, QueueEntry
from players.models import Account, MemberRequest

register = template.Library()


def _disputes_before(organiser: Account) -> MatchQuerySet:
    return Match.objects.referred_on(organised_by(organiser)).decidable_by(organiser)


@register.filter
def is_organiser(account: Account) -> bool:
    return account.is_superuser or bool(organised_ids(account))


@register.filter
def has_decisions_due(organiser: Account) -> bool:
    """Every page asks this, so it first asks whether anybody has anything to decide."""
    return bool(_anything_undecided.rows()) and (
        _disputes_before(organiser).exists()
        or any(requests_before(organiser))
        or webhooks_overseen_by(organiser).needing_attention().exists()
    )


@prepared
def _anything_undecided() -> QuerySet[Match, Any]:
    disputes = Match.objects.referred_on(Ladder.objects.all())
    others = MemberRequest.objects.filter(is_declined=False), Receiver.objects.needing_attention()
    ids = (rows.order_by().values_list("pk") for rows in others)
    return disputes.order_by().values_list("pk").union(*ids, all=True)[:1]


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
    count = len(_awaiting.rows(account.pk))
    for friend in {pk for (pk,) in _named_as_friend.rows(account.pk)}:
        count += QueueEntry.objects.asking(friend).count()
    return fragment("count_badge", count, _("to answer"))


@prepared
def _awaiting(account: Any) -> QuerySet[Match, Any]:
    return Match.objects.awaiting(account).order_by().values_list("pk")


@prepared
def _named_as_friend(account_id: int) -> QuerySet[QueueEntry, Any]:
    return QueueEntry.objects.filter(friend__account=account_id).values_list("friend")
