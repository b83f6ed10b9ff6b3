"""Who is asking, and whether they may. `ladder.access` has the rules."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from ladder.access import may_organise
from ladder.models import Ladder
from players.models import Account
from tournaments.models import Tournament


def account_of(request: HttpRequest) -> Account:
    """The signed-in account, for views behind `login_required`."""
    if not isinstance(request.user, Account):
        raise PermissionDenied(_("Sign in first."))
    return request.user


def require_organiser(request: HttpRequest, ladder: Ladder) -> Account:
    if not may_organise(request.user, ladder):
        raise PermissionDenied(_("Only the organisers of %s can do this.") % ladder)
    return account_of(request)


def require_any_organiser(request: HttpRequest) -> Account:
    account = account_of(request)
    if not (account.is_superuser or account.ladders.exists()):
        raise PermissionDenied(_("Only organisers can do this."))
    return account


def require_administrator(request: HttpRequest) -> Account:
    if not account_of(request).is_superuser:
        raise PermissionDenied(_("Only the site’s administrator can do this."))
    return account_of(request)


def organised_ladder(request: HttpRequest, slug: str) -> Ladder:
    ladder = get_object_or_404(Ladder, slug=slug)
    require_organiser(request, ladder)
    return ladder


def tournament_at(slug: str) -> Tournament:
    return get_object_or_404(Tournament.objects.select_related("ladder"), slug=slug)


def organised_tournament(request: HttpRequest, slug: str) -> Tournament:
    tournament = tournament_at(slug)
    require_organiser(request, tournament.ladder)
    return tournament


def for_players(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Hands the view the signed-in account's player, after the request."""

    @wraps(view)
    def with_player(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if player := account_of(request).own_player:
            return view(request, player, **kwargs)
        messages.info(request, _("You need a player of your own before you can play."))
        return redirect("me")

    return never_cache(login_required(with_player))
