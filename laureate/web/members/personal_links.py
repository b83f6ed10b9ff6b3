"""An organiser hands out a personal link, and its player opens it."""

from contextlib import suppress
from uuid import uuid4

import segno
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from core.locks import write_lock
from core.once import submitted_once
from core.refusals import Conflict
from desk import personal_links
from desk.sign_in_methods import can_sign_in
from laureate.web.access import account_of
from laureate.web.corrections.forms import require_right_to
from laureate.web.forms import refusals_as_messages
from players.lookup import player_at
from players.models import Account

SECONDS_TO_TAP_AGAIN = 30
NEW_SECRET = "personal_link"  # Where a session keeps it until the next page has shown it.


@never_cache
@login_required
@submitted_once
def hand_out(request: HttpRequest, slug: str) -> HttpResponse:
    organiser, player = account_of(request), player_at(slug)
    require_right_to(request, player)
    if request.method == "POST":
        with refusals_as_messages(request):
            if "revoke" in request.POST:
                personal_links.revoke_link(player, by=organiser)
                messages.success(request, _("The link no longer works."))
            else:
                request.session[NEW_SECRET] = personal_links.make_link(player, by=organiser)
        return redirect("personal_link", player.slug)

    link, secret = personal_links.link_of(player), request.session.pop(NEW_SECRET, "")
    context = {
        "player": player,
        "link": link,
        "obstacle": personal_links.obstacle_to_link(player, organiser),
    }
    if link and link == personal_links.link_with(secret):
        address = request.build_absolute_uri(reverse("use_personal_link", args=[secret]))
        qr_code = segno.make_qr(address).svg_data_uri(light="#fff", omitsize=True)
        context |= {"address": address, "qr_code": qr_code}
    return render(request, "members/personal_link.html", context)


@login_not_required
@never_cache
def use(request: HttpRequest, code: str) -> HttpResponse:
    """Only a POST spends the link, because chat programs fetch it for their previews."""
    visitor = request.user if isinstance(request.user, Account) else None
    if request.method == "POST":
        with suppress(Conflict):  # The page says why.
            account = _spend(request, code, visitor)
            auth.login(request, account, backend=settings.AUTHENTICATION_BACKENDS[0])
            messages.success(request, _("You now play as %(player)s.") % {"player": account.player})
            return redirect("me" if can_sign_in(account) else "sign_in_methods")
    if (link := personal_links.link_with(code)) is None:
        return render(request, "account/personal_link_gone.html", status=404)
    context = {"link": link, "may_use": personal_links.may_use(link, visitor)}
    return render(request, "account/personal_link.html", context)


def _spend(request: HttpRequest, code: str, visitor: Account | None) -> Account:
    """After a double tap the browser drops the first answer, so the second signs it in too."""
    this_browser = f"personal-link:{code}:{request.META.get('CSRF_COOKIE') or uuid4()}"
    with write_lock():
        again = Account.objects.filter(pk=cache.get(this_browser), is_active=True)
        if account := again.exclude(player=None).first():
            return account
        account = personal_links.use_link(code, visitor)
        cache.set(this_browser, account.pk, SECONDS_TO_TAP_AGAIN)
    return account
