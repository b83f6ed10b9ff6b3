from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from ladder.access import account_of


def for_players(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Hands the view the signed-in account's player, after the request."""

    @wraps(view)
    def with_player(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if player := account_of(request).own_player:
            return view(request, player, **kwargs)
        messages.info(request, _("You need a player of your own before you can play."))
        return redirect("me")

    return never_cache(login_required(with_player))
