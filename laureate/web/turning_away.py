"""The answer to a request for which the gateway has no room."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext_lazy as _

from laureate.api.errors import plain_error
from laureate.web.middleware import Handler

TURNED_AWAY = "laureate.turned_away"
SECONDS_TO_WAIT = 60
REASONS = {
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: _("This is too large to send to the site."),
    HTTPStatus.SERVICE_UNAVAILABLE: _(
        "The site is busy with other people’s files. Try again in a minute."
    ),
}


def turning_away_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        obstacle = request.META.get(TURNED_AWAY)
        if isinstance(obstacle, OSError):
            raise obstacle  # The error page explains a full disk.
        return _turned_away(request, obstacle) if obstacle else get_response(request)

    return middleware


def _turned_away(request: HttpRequest, status: HTTPStatus) -> HttpResponse:
    message = str(REASONS[status])
    if request.path_info.startswith("/api/"):
        response: HttpResponse = plain_error(status, message)
    else:
        response = render(request, "turned_away.html", {"message": message}, status=status)
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        response["Retry-After"] = SECONDS_TO_WAIT
    add_never_cache_headers(response)
    return response
