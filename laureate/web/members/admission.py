"""Who gets in: the ways in that add to allauth's, and the administrator's list of members."""

from collections.abc import Callable
from functools import wraps

from allauth.account import views as allauth
from django.conf import settings
from django.contrib.auth.decorators import login_not_required, login_required
from django.db.models import Q
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from core.locks import exclusive
from desk import admission
from desk.admission import INVITATION, is_invitation
from desk.sign_in_methods import unlink_outside_account
from laureate.web.access import require_administrator
from laureate.web.forms import refusals_as_messages
from laureate.web.members.adapter import mail_has_failed
from laureate.web.members.sign_in_methods import linked_accounts
from laureate.web.middleware import club_of
from laureate.web.pages.reading import page_of
from players.models import Account, Player
from players.spelling import LONGEST_NAME, name_key

View = Callable[[HttpRequest], HttpResponse]
MEMBERS_PER_PAGE = 50


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    club = club_of(request)
    if is_invitation(club, code):
        request.session[INVITATION] = code
    elif not club.open_signup:
        return render(request, "account/signup_closed.html", {"is_old_link": True}, status=404)
    return redirect("account_signup")


def one_at_a_time(sign_up: View) -> View:
    """Or a double click would find its username free twice."""

    @wraps(sign_up)
    def in_turn(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return sign_up(request)
        request.POST  # noqa: B018  (A slow upload must not hold the lock.)
        with exclusive("sign-up", wait=True):
            return sign_up(request)

    return login_not_required(in_turn)


class PasswordResetView(allauth.PasswordResetView):  # type: ignore[misc]
    def form_valid(self, form: Form) -> HttpResponse:
        sent: HttpResponse = super().form_valid(form)
        return self.form_invalid(form) if mail_has_failed(self.request) else sent


def needs_mail(view: View) -> View:
    @wraps(view)
    def explaining(request: HttpRequest) -> HttpResponse:
        return view(request) if settings.EMAIL_URL else render(request, "account/no_mail.html")

    return explaining


@never_cache
@login_required
def members(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    if request.method == "POST":
        if request.POST.get("action") == "renew":
            admission.renew_invitation()
        elif request.POST.get("action") == "end":
            admission.end_invitation()
        return redirect("members")

    club = club_of(request)
    accounts = Account.objects.select_related("player").prefetch_related("ladders")
    if text := name_key(request.GET.get("q", "")[:LONGEST_NAME]):
        players = Player.objects.search(text)
        accounts = accounts.filter(
            Q(username__icontains=text) | Q(email__icontains=text) | Q(player__in=players)
        )
    invitation = club.invitation_code and reverse("join", args=[club.invitation_code])
    context = {
        "invitation": invitation and request.build_absolute_uri(invitation),
        "page": page_of(request, accounts.order_by("-pk"), MEMBERS_PER_PAGE),
    }
    return render(request, "members/members.html", context)


@never_cache
@login_required
def member(request: HttpRequest, pk: int) -> HttpResponse:
    administrator, account = require_administrator(request), get_object_or_404(Account, pk=pk)
    action = request.POST.get("action")
    if action not in (None, "reset"):
        with refusals_as_messages(request):
            _change_member(request, account, administrator)
        return redirect("member", pk)
    context = {
        "member": account,
        "linked": linked_accounts(account),
        "reset_link": action and request.build_absolute_uri(admission.reset_path(account)),
        "reset_days": settings.PASSWORD_RESET_TIMEOUT // (24 * 60 * 60),
    }
    return render(request, "members/member.html", context)


def _change_member(request: HttpRequest, account: Account, by: Account) -> None:
    action = request.POST["action"]
    if action in ("suspend", "readmit"):
        admission.set_active(account, action == "readmit", by=by)
    elif action in ("promote", "demote"):
        admission.set_administrator(account, action == "promote", by=by)
    elif action == "unlink":
        admission.unlink_player(account)
    elif action == "unlink_outside":
        unlink_outside_account(account, request.POST.get("provider", ""), by=by)
