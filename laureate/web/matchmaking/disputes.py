"""Reports that the organisers have to rule on."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from core.once import submitted_once
from desk.games import submit_game
from ladder.access import organised_by
from laureate.web.access import require_any_organiser, require_organiser
from laureate.web.forms import refusals_shown_on
from laureate.web.matchmaking.forms import ResultForm
from matchmaking.models import Match
from matchmaking.reports import dismiss


@login_required
def listing(request: HttpRequest) -> HttpResponse:
    ladders = organised_by(require_any_organiser(request))
    referred = Match.objects.referred_on(ladders)
    page = Paginator(referred.in_full().order_by("pk"), 25).get_page(request.GET.get("page"))
    return render(request, "matchmaking/disputes.html", {"page": page})


@login_required
@submitted_once
def rule(request: HttpRequest, pk: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.in_full(), pk=pk)
    organiser = require_organiser(request, match.ladder)
    if match.state != Match.State.REFERRED:
        messages.info(request, _("That game needs no ruling any more."))
        return redirect("disputes")
    if "dismiss" in request.POST:
        dismiss(match, organiser)
        messages.success(request, _("The game will not be counted."))
        return redirect("disputes")
    form = ResultForm(request.POST or None, match=match, side=0)
    if form.is_valid():
        with refusals_shown_on(form):
            game = submit_game(match.ladder, form.as_report().as_draft(), by=organiser, match=match)
            messages.success(request, _("Recorded: %s.") % game.headline)
            return redirect("disputes")
    return render(request, "matchmaking/dispute.html", {"match": match, "form": form})
