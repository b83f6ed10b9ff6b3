"""What the OpenAPI schema says about every operation, beyond what each declares."""

from functools import cache
from threading import Lock
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import (
    OpenApiAuthenticationExtension,
    OpenApiSerializerFieldExtension,
)
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from core.counters import LARGEST_ID
from laureate.api import retries
from laureate.api.errors import ErrorsSerializer
from laureate.api.fields import (
    LONGEST_TEXT,
    TEXT_SCHEMA,
    AccountIdSerializer,
    Input,
    NameOrId,
)

FAILURES = {
    400: "The request is wrong, or breaks a rule of the ladder.",
    401: "A key is needed, or the one sent is unknown or revoked.",
    404: "There is no such thing.",
    429: "Too many requests. Wait for `Retry-After` seconds.",
    503: "The database is away. Wait for `Retry-After` seconds.",
}
WRITE_FAILURES = {
    403: "The key is not for this ladder.",
    409: "The request is at odds with an earlier one.",
    411: "The body has no `Content-Length`.",
    413: "The body is too large.",
    415: "The body is not JSON.",
}
TAGGED_BY_MODULE = ("games", "matches", "queue", "reports")  # Where the address would mislead.
IDEMPOTENCY_KEY = OpenApiParameter(
    retries.HEADER,
    {"type": "string", "maxLength": retries.LONGEST_KEY},
    OpenApiParameter.HEADER,
    description="Any text that is new for each write. A retry with it is not done twice.",
)

_generating = Lock()


def openapi_schema() -> Any:
    with _generating:  # drf-spectacular keeps its working state where every thread sees it.
        return _generated()


@cache
def _generated() -> Any:
    return SchemaGenerator().get_schema(public=True)


class BearerKeyScheme(OpenApiAuthenticationExtension):
    target_class = "laureate.api.callers.BearerKey"
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class NameOrIdSchema(OpenApiSerializerFieldExtension):
    target_class = NameOrId

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        name = TEXT_SCHEMA | {"minLength": 1, "maxLength": LONGEST_TEXT}
        number = {"type": "integer", "minimum": 1, "maximum": LARGEST_ID}
        account = auto_schema.resolve_serializer(AccountIdSerializer, direction).ref
        return {"oneOf": [name, number, account]}


class AutoSchema(openapi.AutoSchema):
    @property
    def is_read(self) -> bool:
        return self.method == "GET"

    def get_tags(self) -> list[str]:
        module = type(self.view).__module__.rpartition(".")[2]
        return [module] if module in TAGGED_BY_MODULE else super().get_tags()

    def get_summary(self) -> str:
        """A handler's docstring has the summary on its first line, and the description below."""
        return super().get_description().partition("\n")[0].rstrip(".")

    def get_description(self) -> str:  # type: ignore[override]
        return super().get_description().partition("\n")[2].strip()

    def get_auth(self) -> list[Any]:
        return [*super().get_auth(), *([{}] if self.is_read else [])]

    def get_override_parameters(self) -> list[Any]:
        return [] if self.is_read else [IDEMPOTENCY_KEY]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        responses = super()._get_response_bodies(direction)
        failures = FAILURES if self.is_read else FAILURES | WRITE_FAILURES
        for status, meaning in sorted(failures.items()):
            failure = OpenApiResponse(ErrorsSerializer, meaning)
            responses[str(status)] = self._get_response_for_code(failure, str(status))
        if self.is_read:
            responses["304"] = {"description": "Nothing has changed since `If-None-Match`."}
        return responses

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)
        return schema | {"additionalProperties": False} if isinstance(serializer, Input) else schema
