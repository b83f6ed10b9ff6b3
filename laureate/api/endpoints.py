"""What every endpoint shares. `reads` and `writes` declare it once, for the code and the schema."""

import hashlib
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, wraps
from typing import Any

from django.http import HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.locks import snapshot, snapshot_after, write_lock
from core.questions import Question, answering
from core.refusals import Conflict
from ladder.models import ApiKey
from laureate.api import retries
from laureate.api.account_ids import with_external_ids
from laureate.api.callers import BearerKey, KeyUnlessPublic, caller
from laureate.api.fields import Body, Input, Output, Query, Values
from laureate.api.limits import JSONParser, RequestsPerMinute, check_size

Handler = Callable[..., Any]

# Deviations age by the microsecond. The tag ignores their last digits, and changes every hour.
AGEING_FIGURES = re.compile(rb'("deviation":\d+|"win_chance":0\.\d\d)[^,}]*')


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(self, request: Request, *args: Any, **kwargs: Any) -> Any:
        return JSONRenderer(), JSONRenderer.media_type


class Endpoint(APIView):
    authentication_classes = [BearerKey]
    permission_classes = [KeyUnlessPublic]
    throttle_classes = [RequestsPerMinute]
    parser_classes = [JSONParser]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = AlwaysJSON

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        return Response(status=204)

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        response["Cache-Control"] = "private, no-cache"
        if request.method in ("GET", "HEAD") and response.status_code == 200:
            assert isinstance(response, Response)
            response["ETag"] = tag = _entity_tag(response.render().content)
            fresh = get_conditional_response(request, tag, response=response)
            response = fresh if fresh and fresh.status_code == 304 else response
        return response


def _entity_tag(content: bytes) -> str:
    digest = hashlib.blake2b(AGEING_FIGURES.sub(rb"\1", content), digest_size=12).hexdigest()
    return f'W/"{digest}-{int(time.time() // 3600)}"'


@cache
def _shared(shape: type[Output]) -> Output:
    """A new serializer copies all its fields, which takes longer than using them."""
    return shape()


def _validated(shape: type[Input], data: Any) -> Values:
    return dict(_shared(shape).run_validation(data))


@contextmanager
def _answered(is_confirmed: bool) -> Iterator[None]:
    try:
        with answering(lambda question: is_confirmed):
            yield
    except Question as question:
        advice = _("To go ahead, send this again with “confirm” set to true.")
        raise Conflict(f"{question.message} {advice}", "confirm") from None


def _parameters(query: type[Query]) -> list[Any]:
    return [] if query is Query else [query]


def reads(name: str, reply: type[Output], query: type[Query] = Query) -> Callable[..., Handler]:
    """The handler gets the request and its parameters, and returns what `reply` is to show."""

    def decorate(handler: Handler) -> Handler:
        @extend_schema(operation_id=name, parameters=_parameters(query), responses=reply)
        @wraps(handler)
        def read(view: Endpoint, request: Request, **path: Any) -> Response:
            values = _validated(query, request.query_params)
            with snapshot():
                data = _shared(reply).to_representation(handler(view, request, values, **path))
                return Response(with_external_ids(data, caller(request)))

        return read

    return decorate


def writes(
    name: str,
    reply: type[Output] | None,
    body: type[Body] = Body,
    *,
    query: type[Query] = Query,
    status: int = 200,
    is_poll: bool = False,
    read_back: Callable[[Any], Any] | None = None,
) -> Callable[..., Handler]:
    """The handler gets the key and the values sent. All that it does is one transaction.

    A poll seldom writes, and so takes the lock by itself when it has to.
    `read_back` gets what the handler returns, and reads the rest of the reply.
    """
    status = status if reply else 204

    def decorate(handler: Handler) -> Handler:
        @extend_schema(
            operation_id=name,
            parameters=_parameters(query),
            request=None if body is Body else body,
            responses={status: reply},
        )
        @wraps(handler)
        def write(view: Endpoint, request: Request, **path: Any) -> Response:
            check_size(request)
            key = request.auth
            assert isinstance(key, ApiKey)
            # Read first, so that a slow sender keeps no other writer waiting.
            values = _validated(query, request.query_params) | _validated(body, request.data)

            def perform() -> Any:
                with _answered(values.pop("confirm", False)):
                    return handler(view, key, values, **path)

            def shown(outcome: Any) -> Any:
                outcome = read_back(outcome) if read_back else outcome
                return _shared(reply).to_representation(outcome) if reply else None

            # A reply that is stored for retries has to be made within the transaction.
            if read_back and retries.HEADER not in request.headers:
                with snapshot_after(perform) as outcome:
                    return Response(with_external_ids(shown(outcome), key), status)

            locks_by_itself = is_poll and retries.HEADER not in request.headers
            with nullcontext() if locks_by_itself else write_lock():
                data, is_replay = retries.once(request, key, lambda: shown(perform()))
            headers = {"Idempotent-Replay": "true"} if is_replay else {}
            return Response(with_external_ids(data, key), status, headers=headers)

        return write

    return decorate
