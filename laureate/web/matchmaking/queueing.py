"""The page of a ladder's queue."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from core.once import submitted_once
from core.refusals import Conflict, Refusal
from ladder.models import Ladder
from laureate.web.access import for_players
from laureate.web.forms import refusals_shown_on
from laureate.web.matchmaking.forms import FriendForm
from matchmaking.matches import suggested_opponents
from matchmaking.models import QueueEntry
from matchmaking.pace import GamesGoing
from matchmaking.queue import (
    Place,
    check_has_queue,
    join_queue,
    join_with_friend,
    leave_queue,
    pairing_of,
    poll_queue,
    turn_down,
)
from matchmaking.shapes import shape_of
from players.lookup import player_on_button
from players.models import Player


@for_players
@submitted_once
def wait(request: HttpRequest, player: Player, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    is_poll = "HX-Request" in request.headers
    form = FriendForm(request.POST if "friend" in request.POST else None, ladder=ladder)
    try:
        check_has_queue(ladder)
        if request.method == "POST" and not form.is_bound:
            return _act(request, ladder, player)
    except Refusal as refusal:
        if is_poll:
            return HttpResponseClientRefresh()
        messages.error(request, refusal.message)
        return redirect("find_game")
    if form.is_valid():
        with refusals_shown_on(form):
            friend = form.cleaned_data["friend"].player
            return _onwards(ladder, join_with_friend(ladder, player, friend))

    entry, pairing = poll_queue(ladder, player)
    asks = list(ladder.queue.asking(player).select_related("player").order_by("pk"))
    is_full = not GamesGoing(ladder, [player.pk]).has_room(player.pk)
    stage = _stage(entry, asks, is_full)
    context: dict[str, Any] = {"ladder": ladder, "asks": asks, "is_full": is_full, "stage": stage}
    if entry and not pairing:
        context |= _status(entry)
    if is_poll:
        if pairing or not entry or request.GET.get("stage", stage) != stage:
            return HttpResponseClientRefresh()
        return render(request, "matchmaking/queue_status.html", context)
    if ladder.kind.is_turn_based:
        going = ladder.matches.of(player).going().in_full().order_by("-pk")
        context["going"] = [(match, match.company_of(player)) for match in going]
    elif pairing := pairing_of(player):
        return redirect(pairing)
    if ladder.kind.two_player:
        context["suggestions"] = suggested_opponents(ladder, player)
    else:
        context |= {"form": form, "shape": shape_of(ladder)}
    return render(request, "matchmaking/queue.html", context)


def _act(request: HttpRequest, ladder: Ladder, player: Player) -> HttpResponse:
    if asker := request.POST.get("agree"):
        return _onwards(ladder, join_with_friend(ladder, player, player_on_button(asker)))
    if asker := request.POST.get("turn_down"):
        turn_down(ladder, player, player_on_button(asker))
        return redirect("queue", ladder.slug)
    if "leave" not in request.POST:
        return _onwards(ladder, join_queue(ladder, player))
    try:
        leave_queue(ladder, player, unless_paired=True)
    except Conflict:
        messages.info(request, _("You were paired just before you left. Play, or call it off."))
        return redirect("queue", ladder.slug)
    if request.POST["leave"] == "to_invite":
        return redirect(reverse("invite", query={"ladder": ladder.slug}))
    # The queue's page lists turn-based games, also one that was made just now.
    return redirect("queue", ladder.slug) if ladder.kind.is_turn_based else redirect("find_game")


def _onwards(ladder: Ladder, place: Place) -> HttpResponse:
    return redirect(place.pairing) if place.pairing else redirect("queue", ladder.slug)


def _stage(entry: QueueEntry | None, asks: list[QueueEntry], is_full: bool) -> str:
    """Differs whenever the page needs other buttons."""
    own = [entry.friend_id or 0, entry.awaits_friend, entry.is_turned_down] if entry else []
    return "-".join(str(int(part)) for part in [is_full, *own, *(ask.pk for ask in asks)])


def _status(entry: QueueEntry) -> dict[str, Any]:
    now, theirs = timezone.now(), entry.friends_entry
    both = [entry, theirs] if theirs else [entry]
    latest = max(both, key=lambda each: each.joined_at)
    window, rating = latest.as_seeker(now).window, sum(each.rating for each in both) / len(both)
    minutes, seconds = divmod(int(latest.seconds_waited(now)), 60)
    hours = _("%d h") % (minutes // 60)
    return {
        "entry": entry,
        "waited": f"{minutes}:{seconds:02}" if minutes < 120 else hours,
        "window": window,
        "rating": rating,
        "lowest": max(rating - window.gap, entry.ladder.formula.lowest_rating),
        "highest": rating + window.gap,
        "highest_chance": 1 - window.least_chance,
        "others": entry.ladder.queue.waiting().count() - len(both),
    }
