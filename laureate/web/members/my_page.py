"""A member's own page, what they ask for there, and the organisers' answer."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from announcing.notices.channels import channels_offered_to
from core.once import submitted_once
from desk import member_requests
from desk.reports import brought_up_to_date
from desk.sign_in_methods import can_sign_in
from ladder.ratings.leaderboards import rows_for
from laureate.web.access import account_of, for_players, require_any_organiser
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from laureate.web.members.forms import ClaimForm, FurtherNameForm, NewNameForm, OwnNameForm
from laureate.web.pages.caching import page_version
from laureate.web.pages.reading import page_of
from laureate.web.tournaments.playing import participations_of
from matchmaking.matches import duelling_ladders, suggested_opponents
from matchmaking.models import Match, QueueEntry
from matchmaking.reports import note_seen
from players.lookup import match_names, player_at
from players.models import MemberRequest, Name, Player

RECENT_MATCHES = 5


@never_cache
@login_required
def me(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    asked = list(account.member_requests.select_related("player").order_by("pk"))
    undecided = {each.kind for each in asked if not each.is_declined}
    context = {
        "member_requests": asked,
        "is_claiming": MemberRequest.Kind.CLAIM in undecided,
        "has_mail": bool(settings.EMAIL_URL),
        "has_notices": bool(channels_offered_to(account)),
        "can_sign_in": can_sign_in(account),
        **(_playing(account.own_player) if account.own_player else {}),
    }
    return render(request, "members/me.html", context)


def _playing(player: Player) -> dict[str, Any]:
    own = Match.objects.of(player).in_full().order_by("-pk")
    unfinished = [match for match in map(brought_up_to_date, own.open()) if match.is_open]
    for match in unfinished:
        if match.state == Match.State.REPORTED:
            note_seen(match, player)
    version, parts = page_version(), participations_of(player)
    unfinished = [match for match in unfinished if not any(part.shows(match) for part in parts)]
    rows, duelling = rows_for(player), duelling_ladders()
    favourites = [row.ladder for row in rows if row.ladder in duelling] or duelling
    return {
        "player": player,
        "parts": parts,
        "version": version,
        "unfinished": _from_side_of(player, sorted(unfinished, key=lambda m: not m.awaits(player))),
        "rulings": _from_side_of(player, own.ruled_unseen_by(player)),
        "recent": _from_side_of(player, own.exclude(state__in=Match.OPEN_STATES)[:RECENT_MATCHES]),
        "tables": [row.ladder for row in rows if row.ladder.kind.has_places],
        "queues": player.queue_entries.waiting().select_related("ladder"),
        "asks": QueueEntry.objects.asking(player),
        "standings": rows,
        "suggestions": suggested_opponents(favourites[0], player) if favourites else [],
        "names": player.names.exclude(kind=Name.Kind.MAIN).order_by("kind", "search"),
    }


def _from_side_of(player: Player, matches: Iterable[Match]) -> list[tuple[Match, str, bool]]:
    return [(match, match.company_of(player), match.awaits(player)) for match in matches]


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


@submitted_once
@for_players
def change_name(request: HttpRequest, player: Player) -> HttpResponse:
    initial = {"name": player.name, "qualifier": player.qualifier}
    form = NewNameForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_shown_on(form):
            if member_requests.change_name(account_of(request), player, **form.cleaned_data):
                messages.success(request, _("Your name has been changed."))
            else:
                messages.success(request, _("Your request is with the organisers."))
            return redirect("me")
    return render(request, "members/change_name.html", {"form": form})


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
            keeps_name = request.POST.get("name") != "claimed"
            member_requests.ask_for_player(account, player, keeps_name=keeps_name)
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
    member_requests.withdraw(account_of(request), pk)
    return redirect("me")


@login_required
def pending_requests(request: HttpRequest) -> HttpResponse:
    pending = list(member_requests.requests_before(require_any_organiser(request)))
    page = page_of(request, pending, 25)
    bearers = match_names(member_request.label for member_request in page)
    items = [
        (each, each.player.survivor, bearers[each.label] if each.text else []) for each in page
    ]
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
