"""`{% shared part %}…{% endshared %}` draws a part of a public page once for all members."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.utils import timezone
from django.utils.translation import get_language

from laureate.web.pages.caching import MEMBERS_VERSION, kept_text

register = template.Library()


@dataclass
class SharedPart:
    """Its block sees only what `build` gives, and so never the user."""

    build: Callable[[], dict[str, Any]]
    variant: Hashable = None  # What else than the address tells one copy from another.

    @cached_property
    def context(self) -> dict[str, Any]:
        return self.build()


class SharedNode(template.Node):
    def __init__(self, part: FilterExpression, nodelist: NodeList) -> None:
        self.part, self.nodelist = part, nodelist

    def render(self, context: Any) -> str:
        part, request = self.part.resolve(context), context.request

        def draw() -> str:
            return self.nodelist.render(context.new(part.context))

        if MEMBERS_VERSION not in request.META:  # A visitor's page is kept whole.
            return draw()
        reader = get_language(), timezone.get_current_timezone()
        key = (self, request.get_full_path(), *reader, part.variant)
        return kept_text(key, request.META[MEMBERS_VERSION], draw)


@register.tag
def shared(parser: Parser, token: Token) -> SharedNode:
    _tag, part = token.split_contents()
    nodelist = parser.parse(["endshared"])
    parser.delete_first_token()
    return SharedNode(parser.compile_filter(part), nodelist)
