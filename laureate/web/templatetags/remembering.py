"""Django's `translate`, `url` and `static`, which remember their answers.

A page has dozens of them, and working each out anew takes a tenth of its time.
"""

from collections.abc import Callable, Hashable
from typing import Any

from django import template
from django.conf import settings
from django.template import defaulttags
from django.template.base import FilterExpression, Node, Parser, Token
from django.templatetags import i18n, static
from django.utils.html import escape
from django.utils.translation import get_language

from core.addresses import address_of

register = template.Library()


class ConstantNode(Node):
    """For a tag whose text depends only on what `circumstance` gives."""

    child_nodelists = ()

    def __init__(self, node: Node, circumstance: Callable[[], Hashable]) -> None:
        self.node, self.circumstance = node, circumstance
        self.texts: dict[Hashable, str] = {}

    def render(self, context: Any) -> str:
        key = self.circumstance(), context.autoescape
        if key not in self.texts:
            self.texts[key] = self.node.render(context)
        return self.texts[key]


class AddressNode(Node):
    child_nodelists = ()

    def __init__(self, route: str, values: list[FilterExpression]) -> None:
        self.route, self.values = route, values

    def render(self, context: Any) -> str:
        address = address_of(self.route, *[str(value.resolve(context)) for value in self.values])
        return escape(address) if context.autoescape else address


def _is_literal(expression: Any) -> bool:
    return isinstance(expression.var, str) and not expression.filters


def _has_only_a_literal(parser: Parser, token: Token) -> bool:
    _tag, *arguments = token.split_contents()
    return len(arguments) == 1 and _is_literal(parser.compile_filter(arguments[0]))


@register.tag
def translate(parser: Parser, token: Token) -> Node:
    node = i18n.do_translate(parser, token)
    return ConstantNode(node, get_language) if _has_only_a_literal(parser, token) else node


@register.tag("static")
def static_address(parser: Parser, token: Token) -> Node:
    node = static.do_static(parser, token)
    is_constant = _has_only_a_literal(parser, token)
    return ConstantNode(node, lambda: settings.STATIC_URL) if is_constant else node


@register.tag
def url(parser: Parser, token: Token) -> Node:
    node = defaulttags.url(parser, token)
    route: Any = node.view_name
    if not _is_literal(route) or ":" in route.var or node.kwargs or node.asvar:
        return node
    return AddressNode(str(route.var), node.args)
