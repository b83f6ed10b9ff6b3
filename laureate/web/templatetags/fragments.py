"""The macros of templates/fragments.html, as filters and tags of Django's templates."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from secrets import token_urlsafe
from typing import Any

from django import template
from django.conf import settings
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from core.once import TOKEN
from ladder.kinds.base import Kind
from laureate.web.templatetags import scoring

register = template.Library()

FILTERS = """
    avatar ai_badge person coloured rating status record record_heading places form chip sparkline
    meeting
"""
TAGS = "leaderboard_rows table_rows once_token"


def spark_points(values: Sequence[float]) -> str:
    high = max(values)
    scale = 99 / (high - min(values) or 1)
    return " ".join([f"{x},{int((high - y) * scale)}" for x, y in enumerate(values)])


def letters(results: Sequence[int], kind: Kind) -> Markup:
    known = _letters(type(kind), get_language())
    return Markup("".join([known[result] for result in results]))


@lru_cache
def _letters(kind: type[Kind], language: str) -> dict[int, str]:
    return {result: _macros().letter(result, kind) for result in kind.result_words}


@cache
def _macros() -> Any:
    environment = Environment(
        loader=FileSystemLoader(settings.ASSETS_DIR / "templates"), autoescape=True
    )
    helpers = (spark_points, letters, token_urlsafe, scoring.halves, scoring.scoreline)
    names = {"_": gettext, "DECIDED": scoring.DECIDED, "TOKEN": TOKEN}
    environment.globals |= names | {helper.__name__: helper for helper in helpers}
    return environment.get_template("fragments.html").module


def fragment(name: str, *values: Any) -> SafeString:
    return SafeString(getattr(_macros(), name)(*values))


def _as_filter(name: str) -> Callable[..., SafeString]:
    return lambda value, argument=None: fragment(name, value, *filter(None, [argument]))


def _as_tag(name: str) -> Callable[..., SafeString]:
    return lambda *values: fragment(name, *values)


for name in FILTERS.split():
    register.filter(name, _as_filter(name))
for name in TAGS.split():
    register.simple_tag(_as_tag(name), name=name)
