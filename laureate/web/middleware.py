from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.cache import patch_cache_control

from players.models import Club

Handler = Callable[[HttpRequest], HttpResponseBase]


def club_of(request: HttpRequest) -> Club:
    """The club, read once for each request."""
    if "laureate.club" not in request.META:
        request.META["laureate.club"] = Club.current()
    club: Club = request.META["laureate.club"]
    return club


def club_middleware(get_response: Handler) -> Handler:
    """Reads and shows every time in the club's zone."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        with timezone.override(club_of(request).zone):
            return get_response(request)

    return middleware


def club_context(request: HttpRequest) -> dict[str, Club]:
    return {"club": club_of(request)}


class MembersOnlyMiddleware(LoginRequiredMiddleware):
    """While the club is members-only, closes every view not marked `login_not_required`."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[Any, Any],
    ) -> HttpResponseBase | None:
        # The API checks for itself, because it also admits keys.
        if request.path_info.startswith("/api/") or not club_of(request).members_only:
            return None
        request.META["laureate.is_private"] = True
        return super().process_view(request, view_func, view_args, view_kwargs)

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if "laureate.is_private" in request.META:
            patch_cache_control(response, private=True)  # Or a proxy would show it to strangers.
        return response
