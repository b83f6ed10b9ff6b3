"""What the API says about itself: its index, its schema, and that laid out as a page."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from rest_framework.request import Request
from rest_framework.response import Response

from laureate.api import limits, retries
from laureate.api.callers import key_of
from laureate.api.endpoints import Endpoint
from laureate.api.errors import CODES, Missing
from laureate.api.fields import Values
from laureate.api.schema import FAILURES, WRITE_FAILURES, openapi_schema
from laureate.web.middleware import club_of

View = Callable[[HttpRequest], HttpResponse]


class Index(Endpoint):
    schema = None

    def get(self, request: Request) -> Response:
        links = {"docs": "api_docs", "schema": "api_schema", "ladders": "api_ladders"}
        return Response({key: request.build_absolute_uri(reverse(to)) for key, to in links.items()})


class Schema(Endpoint):
    schema = None

    def get(self, request: Request) -> Response:
        return Response(openapi_schema())


class Nowhere(Endpoint):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # A redirect would make many clients turn a write into a read, and call it a success.
        if not request.path.endswith("/"):
            raise Missing(_("There is nothing here. The API’s addresses end with a slash."))
        raise Missing(_("There is nothing here. See %s.") % reverse("api_docs"))


def _prose(text: str) -> list[str]:
    """For `api/prose.html`. Descriptions use no Markdown but backticks."""
    return text.split("`") if text else []


def _kind(schema: Values) -> str:
    if schema.get("nullable"):
        return f"{_kind(schema | {'nullable': False})} or null"
    if options := schema.get("allOf") or schema.get("oneOf") or schema.get("anyOf"):
        return " or ".join(map(_kind, options))
    if "$ref" in schema:
        return f"`#{schema['$ref'].rpartition('/')[2]}`"
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    if "enum" in schema:
        return ", ".join(f"`{word}`" for word in schema["enum"] if word)
    kind = schema.get("type", "string" if "format" in schema else "any")
    if "maximum" in schema and schema["maximum"] <= 10_000:
        kind += f", {schema['minimum']:g} to {schema['maximum']:g}"
    return str(schema.get("format", kind) if kind == "string" else kind)


def _field(name: str, schema: Values, required: bool = False, description: str = "") -> Values:
    kind, text = _prose(_kind(schema)), _prose(description)
    return {"name": name, "kind": kind, "is_required": required, "description": text}


def _fields(shape: Values, *, mark_required: bool) -> list[Values]:
    required = shape.get("required", []) if mark_required else []
    fields = (
        _field(name, field, name in required, field.get("description", ""))
        for name, field in shape["properties"].items()
    )
    return sorted(fields, key=lambda field: not field["is_required"])


def _operation(path: str, method: str, operation: Values, shapes: Values) -> Values:
    sent = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    body = shapes[sent["schema"]["$ref"].rpartition("/")[2]] if sent else {"properties": {}}
    status, reply = next(iter(operation["responses"].items()))
    answer = reply.get("content", {}).get("application/json")
    return {
        "id": operation["operationId"],
        "method": method.upper(),
        "path": path.removeprefix("/api/v1/"),
        "summary": operation["summary"],
        "description": _prose(operation.get("description", "")),
        "parameters": [
            _field(p["name"], p["schema"], p.get("required", False), p.get("description", ""))
            for p in operation.get("parameters", [])
            if p["in"] == "query"
        ],
        "body": _fields(body, mark_required=True),
        "examples": [
            (example.get("summary", name), json.dumps(example["value"], indent=2))
            for name, example in sent.get("examples", {}).items()
        ],
        "status": status,
        "reply": _prose(_kind(answer["schema"])) if answer else [],
    }


@cache
def _contents() -> Values:
    schema, sections = openapi_schema(), defaultdict(list)
    shapes = schema["components"]["schemas"]
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            sections[operation["tags"][0]].append(_operation(path, method, operation, shapes))
    return {
        "sections": dict(sections),
        "shapes": {
            name: _fields(shape, mark_required=name.endswith("Request"))
            for name, shape in shapes.items()
        },
        "failures": [
            (status, CODES[status], _prose(meaning))
            for status, meaning in sorted((FAILURES | WRITE_FAILURES).items())
        ],
    }


def _closed_with_the_site(view: View) -> View:
    """The members-only middleware leaves all of /api/ alone, these pages included."""

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        if club_of(request).members_only and not (request.user.is_authenticated or key_of(request)):
            return redirect_to_login(request.path)
        return view(request)

    return require_safe(guarded)


@_closed_with_the_site
def docs(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {
        "root": request.build_absolute_uri("/api/v1/"),
        "public_rate": settings.API_PUBLIC_RATE,
        "key_rate": settings.API_KEY_RATE,
        "largest_body": limits.LARGEST_BODY,
        "days_kept": retries.KEPT_FOR.days,
    }
    return render(request, "api/docs.html", _contents() | context)


@_closed_with_the_site
def console(request: HttpRequest) -> HttpResponse:
    return render(request, "api/console.html")
