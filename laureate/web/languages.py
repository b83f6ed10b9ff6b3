"""The language that a request is answered in, and the switch that changes it."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme

from core.languages import browser_language, supported_language
from core.locks import write_lock
from laureate.web.middleware import Handler, club_of
from players.models import Account


def language_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        language = _language_for(request)
        with translation.override(language):
            response = get_response(request)
        response.headers.setdefault("Content-Language", language)
        patch_vary_headers(response, ["Accept-Language"])
        return response

    return middleware


def _language_for(request: HttpRequest) -> str:
    if request.path_info.startswith("/api/v1/"):  # A program gets English unless it asks.
        asked = browser_language(request.headers.get("Accept-Language", ""))
        return asked or settings.LANGUAGE_CODE
    chosen = request.user.language if isinstance(request.user, Account) else ""
    return chosen or asked_by_browser(request) or club_of(request).language


def asked_by_browser(request: HttpRequest) -> str:
    picked = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    return browser_language(request.META.get("HTTP_ACCEPT_LANGUAGE", ""), picked)


@receiver(user_logged_in)
def remember_browser_language(request: HttpRequest, user: Account, **others: Any) -> None:
    if (language := asked_by_browser(request)) != user.browser_language:
        user.browser_language = language
        with write_lock():
            user.save(update_fields=["browser_language"])


@login_not_required
def choose_language(request: HttpRequest) -> HttpResponse:
    """A page of its own, since a form's token would keep every other page out of caches."""
    back = request.POST.get("next") or request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(back, request.get_host(), request.is_secure()):
        back = "/"
    if request.method != "POST":
        return render(
            request, "members/language.html", {"next": back, "languages": settings.LANGUAGES}
        )
    language, response = supported_language(request.POST.get("language", "")), redirect(back)
    if isinstance(request.user, Account):
        request.user.language = language
        request.user.browser_language = browser_language(request.headers.get("Accept-Language", ""))
        with write_lock():
            request.user.save(update_fields=["language", "browser_language"])
    if language:
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            language,
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=request.is_secure(),
            samesite="Lax",
        )
    else:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)
    return response
