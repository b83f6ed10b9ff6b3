"""The screen, for a television. It polls its own address, naming the version that it shows."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import Any

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core.locks import snapshot
from ladder.models import Ladder
from laureate.web.access import tournament_at
from laureate.web.pages.caching import VISITORS_VERSION, page_version
from laureate.web.screens.contents import of_ladder, of_tournament

Contents = Callable[[Any], dict[str, Any]]
SCREENS_KEPT = 32
_drawing = Lock()  # Or every screen that asks while a new version is being drawn draws it too.


@require_safe
@never_cache
def ladder_screen(request: HttpRequest, slug: str) -> HttpResponse:
    return _screen(request, lambda: get_object_or_404(Ladder, slug=slug), of_ladder)


@require_safe
@never_cache
def tournament_screen(request: HttpRequest, slug: str) -> HttpResponse:
    return _screen(request, lambda: tournament_at(slug), of_tournament)


def _screen(request: HttpRequest, find: Callable[[], Any], contents: Contents) -> HttpResponse:
    if request.GET.get("showing") == (request.META.get(VISITORS_VERSION) or page_version()):
        return HttpResponse(status=204)
    with _drawing, snapshot():
        subject, site = find(), request.build_absolute_uri("/").rstrip("/")
        panels = _panels(contents, subject, site, page_version(), get_language())
    if "showing" in request.GET:
        return HttpResponse(panels)
    return render(request, "screens/screen.html", {"subject": subject, "panels": panels})


@lru_cache(maxsize=SCREENS_KEPT)
def _panels(contents: Contents, subject: Any, site: str, version: str, language: str) -> str:
    """Made once for all the screens that show it, and so without the request or its user."""
    context = contents(subject)
    code = segno.make_qr(site + context["report_at"]).svg_data_uri(light="#fff", omitsize=True)
    return render_to_string("screens/panels.html", context | {"version": version, "code": code})
