"""The site's error handlers. During an outage, a form that was sent can be sent again."""

import sys

from django.contrib.messages import get_messages
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django.views import defaults

from laureate.api import errors as api
from laureate.ops.outages import current_disk_fault, explain_outage


def server_error(request: HttpRequest) -> HttpResponse:
    """Middleware can fail before a request has reached the API, so this answers for that too."""
    outage = explain_outage(sys.exception())
    if request.path_info.startswith("/api/"):
        if outage:
            return api.unavailable(outage)
        return api.plain_error(500, _("Something went wrong. The site’s log has the details."))
    return _outage_page(request, outage) if outage else defaults.server_error(request)


def too_many_tries(request: HttpRequest) -> HttpResponse:
    """allauth also refuses a sign-in that it cannot count, as on a full disk."""
    if fault := current_disk_fault():
        return _outage_page(request, fault.message)
    return render(request, "429.html", status=429)


def _outage_page(request: HttpRequest, message: str) -> HttpResponse:
    """Drawn without the request, whose context would need the database."""
    list(get_messages(request))  # Drops any “Saved” from a write that then failed to commit.
    context = {
        "message": message,
        "was_sent": request.method == "POST",
        "fields": _fields_to_send_again(request),
    }
    response = HttpResponse(render_to_string("503.html", context), status=503)
    add_never_cache_headers(response)
    return response


def _fields_to_send_again(request: HttpRequest) -> list[tuple[str, str]]:
    """With the tokens that came, so that this makes no forged form valid, and none acts twice."""
    try:
        if request.FILES or any("password" in name for name in request.POST):
            return []
    except (OSError, SuspiciousOperation, MultiPartParserError):
        return []
    return [(name, value) for name, values in request.POST.lists() for value in values]
