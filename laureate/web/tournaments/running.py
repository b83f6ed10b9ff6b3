"""The organiser's page for a tournament, with its entrants, and players' own sign-up."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _, ngettext
from django.views.decorators.http import require_POST

from core.refusals import Refusal
from ladder.actions.naming import name_for
from laureate.web.access import account_of
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from laureate.web.tournaments.requests import organised_tournament, tournament_at
from laureate.web.tournaments.rounds import next_step
from laureate.web.tournaments.setup_forms import EntrantForm, EntrantListForm
from players.lookup import player_at
from players.models import Player
from players.spelling import search_key
from tournaments import actions
from tournaments.models import MOST_ENTRIES
from tournaments.rounds import Schedule


@login_required
def run_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    one = EntrantForm(request.POST if "player" in request.POST else None)
    many = EntrantListForm(request.POST if "names" in request.POST else None)
    form = many if many.is_bound else one
    if form.is_valid():
        with refusals_shown_on(form):
            chosen = many.entrants() if form is many else [one.cleaned_data["player"]]
            players = [name_for(who, by=account_of(request)).player for who in chosen]
            entered = actions.enter(tournament, players, by=account_of(request))
            messages.success(request, _entered(entered))
            return redirect(reverse("run_tournament", args=[slug]) + "?adding" * (form is one))

    one.fields["player"].widget.attrs["autofocus"] = one.is_bound or "adding" in request.GET
    schedule = Schedule(tournament)
    page = Paginator(schedule.table, MOST_ENTRIES).get_page(request.GET.get("page"))
    context = {
        "tournament": tournament,
        "ladder": tournament.ladder,
        "schedule": schedule,
        "page": page,
        "entrants": sorted(page, key=lambda row: (row.is_withdrawn, search_key(str(row.player)))),
        "one": one,
        "many": many,
    }
    return render(request, "tournaments/run.html", context | next_step(schedule))


def _entered(players: list[Player]) -> str:
    if not players:
        return _("Nobody new was entered.")
    if len(players) == 1:
        return _("%s is entered.") % players[0]
    return ngettext("%d player is entered.", "%d players are entered.", len(players)) % len(players)


@login_required
@require_POST
def change_entry(request: HttpRequest, slug: str, player_slug: str) -> HttpResponse:
    """Withdraws an entrant, or with `back` brings them back."""
    tournament = organised_tournament(request, slug)
    player = player_at(player_slug)
    with refusals_as_messages(request):
        if "back" in request.POST:
            actions.enter(tournament, [player], by=account_of(request))
            messages.success(request, _("%s is entered.") % player)
        else:
            actions.withdraw(tournament, player, by=account_of(request))
            messages.success(request, _("%s is withdrawn.") % player)
            if waiting := Schedule(tournament).waiting_round_of(player):
                advice = _("They are still paired in round %d: enter a forfeit, or pair it anew.")
                messages.warning(request, advice % waiting.number)
    return redirect("run_tournament", slug)


@login_required
@require_POST
def sign_up(request: HttpRequest, slug: str) -> HttpResponse:
    """Enters the account's own player, or with `leave` withdraws them."""
    tournament, account = tournament_at(slug), account_of(request)
    player = account.own_player
    if player is None:
        raise PermissionDenied(_("Claim your player before you sign up for a tournament."))
    with refusals_as_messages(request):
        if "leave" not in request.POST:
            actions.sign_up(tournament, player, by=account)
            messages.success(request, _("You are entered."))
        elif tournament.takes_signups:
            actions.withdraw(tournament, player, by=account)
            messages.success(request, _("You have withdrawn."))
        else:
            raise Refusal(_("Sign-up is closed. Ask an organiser to withdraw you."))
    return redirect(tournament)
