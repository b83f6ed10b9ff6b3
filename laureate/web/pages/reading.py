"""What the public pages have in common."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import etag, require_safe

from core.locks import snapshot
from core.versions import site_version


def reading(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A page that shows one moment: the ladder before a replay or after it, never a mix."""
    return require_safe(snapshot()(etag(_tag_for_visitors)(view)))


def page_version() -> str:
    """Deviations age and days turn, so a version also lasts only for its quarter of an hour."""
    quarter = int(timezone.now().timestamp() // 900)
    return f"{site_version()}-{quarter}{settings.STATIC_URL}"


def _tag_for_visitors(request: HttpRequest, **path: Any) -> str | None:
    if request.user.is_authenticated or get_messages(request):
        return None
    return f'W/"{page_version()}{get_language()}"'


def page_of(request: HttpRequest, items: Any, size: int) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def moved_to(request: HttpRequest, route: str, *slugs: str) -> HttpResponse:
    """Not permanent, because a rename or a merge can be undone."""
    return HttpResponseRedirect(reverse(route, args=slugs, query=request.GET))
