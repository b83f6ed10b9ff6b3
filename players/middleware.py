from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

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
