"""What the public pages have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import conditional_page, etag, require_safe

from core.locks import snapshot
from laureate.web.pages.caching import IS_PUBLIC, MEMBERS_VERSION, VISITORS_VERSION, page_version


def reading(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A page that shows one moment: the ladder before a replay or after it, never a mix.

    Visitors share one copy of it, so it may show only what raises `site_version` when it changes.
    A member's copy has its digest as its ETag.
    """

    @wraps(view)
    def page(request: HttpRequest, **path: Any) -> HttpResponse:
        request.META[IS_PUBLIC] = True
        with snapshot():
            if VISITORS_VERSION not in request.META:
                request.META[MEMBERS_VERSION] = page_version()
            return view(request, **path)

    return require_safe(conditional_page(etag(_tag_for_visitors)(page)))


def _tag_for_visitors(request: HttpRequest, **path: Any) -> str | None:
    version = request.META.get(VISITORS_VERSION)
    return f'W/"{version}{get_language()}"' if version else None


def page_of(request: HttpRequest, items: Any, size: int) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def moved_to(request: HttpRequest, route: str, *slugs: str) -> HttpResponse:
    """Not permanent, because a rename or a merge can be undone."""
    return HttpResponseRedirect(reverse(route, args=slugs, query=request.GET))
