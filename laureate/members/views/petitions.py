"""Asking for a player or a name, and the organisers' answer."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ladder.access import account_of, require_any_organiser
from ladder.standings import rows_for
from ladder.writes.once import submitted_once
from laureate.members import petitions
from laureate.members.forms import ClaimForm, FurtherNameForm, OwnNameForm
from matchmaking.views.access import for_players
from players.forms import refusals_as_messages, refusals_shown_on
from players.lookup import match_names, player_at
from players.models import Petition, Player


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
            petitions.ask_for_name(account_of(request), player, **form.cleaned_data)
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
            petitions.ask_for_player(account, player)
            messages.success(request, _("Your request is with the organisers."))
        return redirect("me")
    context = {
        "player": player,
        "rows": rows_for(player),
        "is_claimable": petitions.is_claimable(player),
    }
    return render(request, "members/claim.html", context)


@require_POST
@login_required
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    account_of(request).petitions.filter(pk=pk).delete()
    return redirect("me")


@login_required
def listing(request: HttpRequest) -> HttpResponse:
    pending = list(petitions.petitions_before(require_any_organiser(request)))
    page = Paginator(pending, 25).get_page(request.GET.get("page"))
    bearers = match_names(petition.text for petition in page)
    items = [(p, p.player.survivor, bearers[p.text]) for p in page]
    return render(request, "members/requests.html", {"page": page, "items": items})


@require_POST
@login_required
@submitted_once
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    organiser = require_any_organiser(request)
    petition = Petition.objects.filter(pk=pk, is_declined=False).first()
    if petition is None:
        messages.info(request, _("That request has been withdrawn or decided meanwhile."))
        return redirect("requests")
    if not petitions.may_decide(organiser, petition):
        raise PermissionDenied(_("That takes an organiser of every ladder this player is on."))
    with refusals_as_messages(request):
        if "approve" in request.POST:
            petitions.approve(petition, by=organiser)
            messages.success(request, _("Approved."))
        else:
            petitions.decline(petition)
            messages.success(request, _("Declined."))
    return redirect("requests")
