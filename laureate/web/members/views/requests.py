"""Asking for a player or a name, and the organisers' answer."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.once import submitted_once
from desk import member_requests
from ladder.ratings.leaderboards import rows_for
from laureate.web.access import account_of, for_players, require_any_organiser
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from laureate.web.members.forms import ClaimForm, FurtherNameForm, OwnNameForm
from players.lookup import match_names, player_at
from players.models import MemberRequest, Player


@login_required
def choose_name(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    if account.own_player:
        return redirect("me")
    form = OwnNameForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            form.give_to(account)
            return redirect("me")
    return render(request, "members/choose_name.html", {"form": form})


@for_players
def ask_for_name(request: HttpRequest, player: Player) -> HttpResponse:
    form = FurtherNameForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            member_requests.ask_for_name(account_of(request), player, **form.cleaned_data)
            messages.success(request, _("Your request is with the organisers."))
            return redirect("me")
    return render(request, "members/ask_for_name.html", {"form": form})


@login_required
def find_claim(request: HttpRequest) -> HttpResponse:
    form = ClaimForm(request.GET or None)
    if form.is_valid():
        return redirect("claim_player", form.cleaned_data["player"].player.slug)
    return render(request, "members/find_claim.html", {"form": form})


@login_required
def claim(request: HttpRequest, slug: str) -> HttpResponse:
    account, player = account_of(request), player_at(slug)
    if player == account.own_player:
        return redirect("me")
    if request.method == "POST":
        with refusals_as_messages(request):
            member_requests.ask_for_player(account, player)
            messages.success(request, _("Your request is with the organisers."))
        return redirect("me")
    context = {
        "player": player,
        "rows": rows_for(player),
        "is_claimable": member_requests.is_claimable(player),
    }
    return render(request, "members/claim.html", context)


@require_POST
@login_required
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    account_of(request).member_requests.filter(pk=pk).delete()
    return redirect("me")


@login_required
def listing(request: HttpRequest) -> HttpResponse:
    pending = list(member_requests.requests_before(require_any_organiser(request)))
    page = Paginator(pending, 25).get_page(request.GET.get("page"))
    bearers = match_names(member_request.text for member_request in page)
    items = [(p, p.player.survivor, bearers[p.text]) for p in page]
    return render(request, "members/requests.html", {"page": page, "items": items})


@require_POST
@login_required
@submitted_once
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    organiser = require_any_organiser(request)
    member_request = MemberRequest.objects.filter(pk=pk, is_declined=False).first()
    if member_request is None:
        messages.info(request, _("That request has been withdrawn or decided meanwhile."))
        return redirect("requests")
    if not member_requests.may_decide(organiser, member_request):
        raise PermissionDenied(_("That takes an organiser of every ladder this player is on."))
    with refusals_as_messages(request):
        if "approve" in request.POST:
            member_requests.approve(member_request, by=organiser)
            messages.success(request, _("Approved."))
        else:
            member_requests.decline(member_request, by=organiser)
            messages.success(request, _("Declined."))
    return redirect("requests")
