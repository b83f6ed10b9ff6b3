"""The ways in, where they add to allauth's."""

from collections.abc import Callable
from functools import wraps

from allauth.account import views as allauth
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from core.locks import exclusive
from desk.admission import INVITATION, is_invitation
from laureate.web.middleware import club_of

View = Callable[[HttpRequest], HttpResponse]


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    club = club_of(request)
    if is_invitation(club, code):
        request.session[INVITATION] = code
    elif not club.open_signup:
        return render(request, "account/signup_closed.html", {"is_old_link": True}, status=404)
    return redirect("account_signup")


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    """One at a time, or a double click would find its username free twice."""
    view: View = allauth.signup
    if request.method != "POST":
        return view(request)
    request.POST  # noqa: B018  (A slow upload must not hold the lock.)
    with exclusive("sign-up", wait=True):
        return view(request)


def needs_mail(view: View) -> View:
    @wraps(view)
    def explaining(request: HttpRequest) -> HttpResponse:
        return view(request) if settings.EMAIL_URL else render(request, "account/no_mail.html")

    return explaining
