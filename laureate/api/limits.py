"""How much a caller may send, and how often."""

import time
from contextlib import suppress
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _, ngettext
from rest_framework import exceptions, parsers, throttling
from rest_framework.request import Request

from laureate.api.request_counts import MINUTE, count_request

LARGEST_BODY = 2 * 2**20


class TooLarge(exceptions.APIException):
    status_code = 413


class LengthRequired(exceptions.APIException):
    status_code = 411


def check_size(request: Request) -> None:
    """Call this before reading the body."""
    length = request.META.get("CONTENT_LENGTH") or ""
    if not length and "Transfer-Encoding" in request.headers:
        raise LengthRequired(_("Send a Content-Length header, not a chunked body."))
    with suppress(ValueError):  # Such a body counts as empty.
        if int(length) > LARGEST_BODY:
            raise TooLarge(
                ngettext(
                    "A request can have at most %d byte.",
                    "A request can have at most %d bytes.",
                    LARGEST_BODY,
                )
                % LARGEST_BODY
            )


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> Any:
        try:
            return super().parse(stream, *args, **kwargs)
        except RecursionError:
            raise exceptions.ParseError(_("This JSON is nested too deeply.")) from None


class RequestsPerMinute(throttling.BaseThrottle):
    """One counter for each caller and minute, where DRF's own throttles keep every request."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if request.auth:
            caller, limit = f"key:{request.auth.pk}", settings.API_KEY_RATE
        else:
            caller, limit = self.get_ident(request), settings.API_PUBLIC_RATE
        return not limit or count_request(caller) <= limit

    def wait(self) -> float:
        return MINUTE - time.time() % MINUTE
