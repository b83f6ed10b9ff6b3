from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_cache_control

from players.middleware import club_of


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
