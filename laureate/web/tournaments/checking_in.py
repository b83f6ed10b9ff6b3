from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from laureate.web.access import account_of, for_players, organised_tournament, tournament_at
from laureate.web.forms import refusals_as_messages
from players.lookup import player_on_button
from players.models import Player
from tournaments.check_in import check_in, leave_out_absent


@require_POST
@for_players
def check_in_oneself(request: HttpRequest, player: Player, slug: str) -> HttpResponse:
    """With `undo`, takes it back."""
    with refusals_as_messages(request):
        is_here = "undo" not in request.POST
        check_in(tournament_at(slug), [player], is_here=is_here, by=account_of(request))
    return redirect("me")


@login_required
@require_POST
def check_ins(request: HttpRequest, slug: str) -> HttpResponse:
    """The organiser checks a player `in` or `out`, or presses `leave_out`."""
    tournament, by = organised_tournament(request, slug), account_of(request)
    with refusals_as_messages(request):
        if "leave_out" in request.POST:
            if absent := leave_out_absent(tournament, by=by):
                messages.success(request, _("Left out: %s.") % ", ".join(map(str, absent)))
        elif named := request.POST.get("in") or request.POST.get("out"):
            check_in(tournament, [player_on_button(named)], is_here="in" in request.POST, by=by)
    return redirect("run_tournament", slug)
