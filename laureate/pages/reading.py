"""What the public pages have in common."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from ladder.transactions import snapshot


def reading(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A page that shows one moment: the ladder before a replay or after it, never a mix."""
    return require_safe(snapshot()(view))


def page_of(request: HttpRequest, items: Any, size: int) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def moved_to(request: HttpRequest, route: str, *slugs: str) -> HttpResponse:
    """Not permanent, because a rename or a merge can be undone."""
    return HttpResponseRedirect(reverse(route, args=slugs, query=request.GET))
