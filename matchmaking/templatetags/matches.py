from django import template
from django.utils.html import format_html
from django.utils.translation import gettext as _

from matchmaking.models import Match
from players.models import Account

register = template.Library()


@register.simple_tag
def answers_due(account: Account) -> str:
    """A badge that counts the invitations and reports waiting for this account."""
    count = Match.objects.awaiting(account).count()
    badge = ' <span class="badge gold">{}<span class="visually-hidden"> {}</span></span>'
    return format_html(badge, count, _("to answer")) if count else ""
