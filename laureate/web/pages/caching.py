"""Public pages, kept until the site's version changes: whole for visitors, in parts for members."""

import sys
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.cache import get_conditional_response

from core.lru import SizedCache
from core.versions import site_version
from laureate.ops.compression import accepts_gzip
from laureate.web.languages import asked_by_browser
from laureate.web.middleware import Handler

# Keys of `request.META`.
VISITORS_VERSION, MEMBERS_VERSION = "laureate.visitors_version", "laureate.members_version"
IS_PUBLIC = "laureate.is_public_page"
OWN_COOKIES = {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name}
VARY_IN_KEY = {"Accept-Encoding", "Accept-Language", "Cookie"}
ENTRY_BYTES = 4000  # For what is kept beside the content, such as headers.


class Page(NamedTuple):
    version: str
    content: bytes
    headers: dict[str, str]


@cache
def page_cache() -> SizedCache[Any]:
    """Each process has its own."""
    return SizedCache(settings.PAGE_CACHE_BYTES)


def page_version() -> str:
    """A version lasts only for its quarter of an hour, on which every zone's days turn."""
    quarter = int(timezone.now().timestamp() // 900)
    return f"{site_version()}-{quarter}{settings.STATIC_URL}"


def kept_text(
    key: tuple[Hashable, ...], version: object, draw: Callable[[], str], more_bytes: int = 0
) -> str:
    """`version` is whatever differs when the text has to. `more_bytes` is for a large one."""
    kept: tuple[object, str] | None = page_cache().get(key)
    if kept is None or kept[0] != version:
        kept = version, draw()
        _keep(key, kept, sys.getsizeof(kept[1]) + more_bytes)
    return kept[1]


def _keep(key: tuple[Hashable, ...], entry: object, size: int) -> None:
    page_cache().set(key, entry, ENTRY_BYTES + size + sum(map(sys.getsizeof, key)))


def page_cache_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _is_visitor_reading(request):
            return get_response(request)
        # Read before anything else is, so that no page is older than the version it is kept under.
        version = request.META[VISITORS_VERSION] = page_version()
        key = _key_of(request)
        page = page_cache().get(key)
        if page and page.version == version:
            kept = HttpResponse(page.content, headers=page.headers)
            return get_conditional_response(request, page.headers["ETag"], response=kept) or kept
        response = get_response(request)
        if isinstance(response, HttpResponse) and _suits_every_visitor(request, response):
            page = Page(version, response.content, dict(response.headers))
            _keep(key, page, len(page.content))
        return response

    return middleware


def _is_visitor_reading(request: HttpRequest) -> bool:
    is_page = request.method == "GET" and not request.path_info.startswith("/api/")
    return is_page and OWN_COOKIES.isdisjoint(request.COOKIES)


def _key_of(request: HttpRequest) -> tuple[Hashable, ...]:
    """Without a language it is in the club's, which cannot change within a version."""
    meta = request.META
    return (
        request.scheme,
        meta.get("HTTP_HOST"),
        request.path,
        meta.get("QUERY_STRING"),
        asked_by_browser(request),
        accepts_gzip(request),
    )


def _suits_every_visitor(request: HttpRequest, response: HttpResponse) -> bool:
    """A page with a CSRF token or a new message sets a cookie."""
    return (
        IS_PUBLIC in request.META
        and response.status_code == 200
        and not response.cookies
        and VARY_IN_KEY.issuperset(response["Vary"].split(", "))
    )
