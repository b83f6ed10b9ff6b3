"""Every failure in one shape: {"errors": [{"code": …, "field": …, "message": …}]}."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.core.exceptions import TooManyFieldsSent
from django.http import Http404, JsonResponse
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers
from rest_framework.settings import api_settings

from core.refusals import Conflict, Refusal
from laureate.ops.outages import explain_outage

logger = logging.getLogger(__name__)

MOST_ERRORS = 50
LONGEST_TEXT = 1000
CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    411: "length_required",
    413: "too_large",
    415: "not_json",
    429: "too_many_requests",
    500: "server_error",
    503: "unavailable",
}


class Missing(Refusal):
    """The address, or a parameter in it, names something that is not there."""


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.ChoiceField(list(CODES.values()))
    field = serializers.CharField(allow_null=True, help_text="Such as `seats[1].player`.")
    message = serializers.CharField(help_text="For people. Its wording may change.")


class ErrorsSerializer(serializers.Serializer[Any]):
    errors = ErrorSerializer(many=True)  # type: ignore[assignment]


def path_of(refusal: Refusal, within: str = "") -> str:
    seat = "" if refusal.seat is None else f"seats[{refusal.seat}]"
    return ".".join(filter(None, [within, seat, refusal.field]))


def status_of(refusal: Refusal) -> int:
    if isinstance(refusal, Conflict):
        return 409
    return 404 if isinstance(refusal, Missing) else 400


def error_response(error: Exception, context: object = None) -> JsonResponse | None:
    """Django REST framework's exception handler."""
    match error:
        case Refusal():
            return _response(status_of(error), [(path_of(error), error.message)])
        case TooManyFieldsSent():
            return _response(400, [("", _("This address has too many parameters."))])
        case Http404():
            return _response(404, [("", str(error))])
        case exceptions.APIException():
            response = _response(error.status_code, _flattened(error.detail))
            if challenge := getattr(error, "auth_header", None):
                response["WWW-Authenticate"] = challenge
            if wait := getattr(error, "wait", None):
                response["Retry-After"] = wait
            return response
    if outage := explain_outage(error):
        logger.error("A request could not be served", exc_info=error)
        return unavailable(outage)
    return None


def plain_error(status: int, message: str) -> JsonResponse:
    return _response(status, [("", message)])


def unavailable(message: str) -> JsonResponse:
    response = plain_error(503, message)
    response["Retry-After"] = 5
    return response


def _flattened(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, str):
        yield path, detail
        return
    for key, item in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if key == api_settings.NON_FIELD_ERRORS_KEY or isinstance(item, str):
            yield from _flattened(item, path)
        elif isinstance(key, int):
            yield from _flattened(item, f"{path}[{key}]")
        else:
            yield from _flattened(item, f"{path}.{key}" if path else key)


def _response(status: int, problems: Iterable[tuple[str, str]]) -> JsonResponse:
    def echo(text: str) -> str:
        """Errors quote the request, whose JSON may hold half a surrogate pair."""
        return text[:LONGEST_TEXT].encode(errors="replace").decode()

    errors = [
        {"code": CODES[status], "field": echo(field) or None, "message": echo(message)}
        for field, message in islice(problems, MOST_ERRORS)
    ]
    return JsonResponse(
        {"errors": errors}, status=status, json_dumps_params={"ensure_ascii": False}
    )
