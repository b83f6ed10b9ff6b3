"""Finding an opponent: by the queue, by an invitation, or with a game already played."""

from typing import Any

from django.contrib import messages
from django.core.validators import slug_re
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from core.once import submitted_once
from core.refusals import Refusal
from desk.games import LikelyDuplicate
from desk.reports import send_played_game
from ladder.models import Ladder
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.rivalries import rivalry_between
from ladder.scopes import Scope
from laureate.web.access import for_players
from laureate.web.forms import refusals_shown_on
from laureate.web.matchmaking.forms import InvitationForm, PlayedGameForm
from laureate.web.matchmaking.group_forms import GroupReportForm, showing_refusals
from matchmaking.matches import (
    check_takes_reports,
    invite,
    queueing_ladders,
)
from matchmaking.models import Match, QueueEntry
from matchmaking.queue import pairing_of
from players.lookup import player_at, player_once_at
from players.models import Player


@never_cache
def find_game(request: HttpRequest) -> HttpResponse:
    player = request.user.own_player if request.user.is_authenticated else None
    waiting = dict(QueueEntry.objects.waiting().values_list("ladder").annotate(Count("pk")))
    choices = [
        (ladder, player and Leaderboard(Scope(ladder)).row_of(player), waiting.get(ladder.pk, 0))
        for ladder in queueing_ladders()
    ]
    context: dict[str, Any] = {
        "player": player,
        "choices": choices,
        "pairing": player and pairing_of(player),
        "asks": player and QueueEntry.objects.asking(player),
    }
    return render(request, "matchmaking/find_game.html", context)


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
    if "played" in request.POST and not opponent:
        form.fields["opponent"].required = False
    if form.is_valid():
        if "played" in request.POST:
            return redirect(_report_address(form.cleaned_data, opponent))
        with refusals_shown_on(form):
            chosen = form.cleaned_data
            guest = opponent or chosen["opponent"].player
            return redirect(invite(chosen["ladder"], player, guest, rated=chosen["rated"]))
    rivalry = opponent and rivalry_between(player, opponent)
    context = {"form": form, "opponent": opponent, "rivalry": rivalry}
    return render(request, "matchmaking/invite.html", context)


def _report_address(chosen: dict[str, Any], opponent: Player | None) -> str:
    """Takes along what the invitation's form says."""
    query = {} if chosen["rated"] else {"unrated": ""}
    if opponent := opponent or (chosen["opponent"] and chosen["opponent"].player):
        query["opponent"] = opponent.slug
    return reverse("report_played", args=[chosen["ladder"].slug], query=query)


@for_players
@submitted_once
def report_played(request: HttpRequest, player: Player, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    try:
        check_takes_reports(ladder)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("find_game")
    initial: dict[str, Any] = {"kind": "unrated" if "unrated" in request.GET else "rated"}
    named = request.GET.get("opponent", "")
    if slug_re.match(named) and (opponent := player_once_at(named)):
        initial["opponent"] = opponent.main_name
    match = Match(ladder=ladder, player1=player)
    form = (
        GroupReportForm(request.POST or None, match=match)
        if match.is_group
        else PlayedGameForm(request.POST or None, match=match, side=1, initial=initial)
    )
    context: dict[str, Any] = {"form": form, "ladder": ladder}
    if form.is_valid():
        answers = {name: form.cleaned_data[name] for name in ("is_another", "despite_scores")}
        try:
            with showing_refusals(form):
                match = send_played_game(form.as_report(), **answers)
                if match.agreed_at:
                    messages.info(request, _("This counts as the game that you two had arranged."))
                return redirect(match)
        except LikelyDuplicate as question:
            context["duplicate"] = question
    return render(request, "matchmaking/report_played.html", context)
