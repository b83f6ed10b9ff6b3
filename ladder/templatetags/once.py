from secrets import token_urlsafe

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from ladder.writes.once import TOKEN

register = template.Library()


@register.simple_tag
def once_token() -> SafeString:
    """Tells this copy of a form from every other, for `submitted_once`."""
    return format_html('<input type="hidden" name="{}" value="{}">', TOKEN, token_urlsafe(12))
