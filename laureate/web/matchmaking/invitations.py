"""Approaching an opponent: with an invitation, or with a game already played."""

from django.contrib import messages
from django.core.validators import slug_re
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.once import submitted_once
from core.refusals import Refusal
from desk.reports import send_played_game
from ladder.models import Ladder
from ladder.ratings.rivalries import rivalry_between
from laureate.web.access import for_players
from laureate.web.forms import refusals_shown_on
from laureate.web.matchmaking.forms import InvitationForm, PlayedGameForm
from matchmaking.matches import check_ladder, invite
from matchmaking.models import Match
from players.lookup import player_at
from players.models import Player


@for_players
def challenge(request: HttpRequest, player: Player, slug: str) -> HttpResponse:
    opponent = player_at(slug)
    return _invitation(request, player, None if opponent == player else opponent)


@for_players
def invite_anybody(request: HttpRequest, player: Player) -> HttpResponse:
    return _invitation(request, player, None)


def _invitation(request: HttpRequest, player: Player, opponent: Player | None) -> HttpResponse:
    initial = {"ladder": request.GET.get("ladder"), "rated": "unrated" not in request.GET}
    form = InvitationForm(request.POST or None, initial=initial, opponent=opponent)
    if form.is_valid():
        with refusals_shown_on(form):
            chosen = form.cleaned_data
            guest = opponent or chosen["opponent"].player
            return redirect(invite(chosen["ladder"], player, guest, rated=chosen["rated"]))
    rivalry = opponent and rivalry_between(player, opponent)
    context = {"form": form, "opponent": opponent, "rivalry": rivalry}
    return render(request, "matchmaking/invite.html", context)


@for_players
@submitted_once
def report_played(request: HttpRequest, player: Player, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    try:
        check_ladder(ladder)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("find_game")
    opponent = request.GET.get("opponent", "")
    form = PlayedGameForm(
        request.POST or None,
        match=Match(ladder=ladder, player1=player),
        side=1,
        initial={"opponent": player_at(opponent).main_name} if slug_re.match(opponent) else None,
    )
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(send_played_game(form.as_report()))
    return render(request, "matchmaking/report_played.html", {"form": form, "ladder": ladder})
