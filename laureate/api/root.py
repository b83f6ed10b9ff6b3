"""The top of the API, its schema, and every address that is not part of it."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from laureate.api.endpoints import Endpoint
from laureate.api.errors import Missing
from laureate.api.schema import openapi_schema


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
