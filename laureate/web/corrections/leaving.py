"""Downloading one's data, and being erased."""

from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _, gettext_lazy
from django.views.decorators.cache import never_cache

from core.languages import in_english
from desk.erasing import erase_account, erase_player
from desk.personal_data import personal_data
from laureate.ops.backups.kept import days_kept
from laureate.web.access import account_of, require_administrator
from laureate.web.forms import refusals_shown_on
from players.lookup import player_at
from players.models import Account, MemberRequest


class Confirmation(forms.Form):
    understood = forms.BooleanField(label=gettext_lazy("I understand that this cannot be undone"))


@login_required
def my_data(request: HttpRequest) -> HttpResponse:
    return render(request, "corrections/my_data.html", {"player": account_of(request).own_player})


@never_cache
@login_required
def download(request: HttpRequest) -> HttpResponse:
    with in_english():
        data = personal_data(account_of(request))
    return JsonResponse(
        data,
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="my-data.json"'},
    )


@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
def erase_me(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    form = Confirmation(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown_on(form):
            left_behind = _left_behind(account)
            had_player = erase_account(account)
            logout(request)
            if had_player:
                messages.success(request, _("Your account and your names have been erased."))
            else:
                messages.success(request, _("Your account has been deleted."))
            if left_behind:
                messages.warning(request, left_behind)
            return redirect("home")
    context = {
        "form": form,
        "player": account.own_player,
        "is_own": True,
        "backup_days": days_kept(),
        "left_behind": _left_behind(account),
    }
    return render(request, "corrections/erase.html", context)


def _left_behind(account: Account) -> str:
    """Erasing reaches only the account's own player: anybody can claim to be anybody."""
    claim = account.member_requests.filter(kind=MemberRequest.Kind.CLAIM, is_declined=False).first()
    if claim and claim.player.survivor != account.own_player:
        message = _(
            "The name %s stays public, because your claim is not approved. "
            "The administrator can erase it."
        )
        return message % claim.player.survivor
    if account.own_player:
        return ""
    return _(
        "No player is linked to this account, so any name that you have played under stays "
        "public. The administrator can erase it."
    )


@login_required
def erase(request: HttpRequest, slug: str) -> HttpResponse:
    administrator, player = require_administrator(request), player_at(slug)
    if player.slug != slug:
        return redirect("erase_player", player.slug)  # It may now be somebody else.
    form = Confirmation(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(erase_player(player, by=administrator))
    context = {"form": form, "player": player, "backup_days": days_kept()}
    return render(request, "corrections/erase.html", context)
