"""The page for entering one result after another."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from desk.results.forms import form_for
from desk.results.games import GameForm, Values
from ladder.access import account_of, organised_ladder
from ladder.models import Game, Ladder
from ladder.rating_changes import pending_games, rating_changes
from ladder.systems.checks import LAST_ROUND
from ladder.writes.games import likely_duplicate, record_game
from ladder.writes.once import submitted_once
from tournaments.placing import place_in_rounds

RECENT_GAMES = 6


class Address(forms.Form):
    """What the page's address can say. A part that makes no sense is left out."""

    saved = forms.IntegerField(required=False)
    dated = forms.BooleanField(required=False)  # Whether the saved game's time was typed.
    tournament = forms.SlugField(required=False)
    round = forms.IntegerField(min_value=0, max_value=LAST_ROUND, required=False)


@login_required
@submitted_once
def enter_game(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    if request.method != "POST":
        return _fresh_page(request, ladder)
    form = form_for(ladder)(ladder, request.POST)
    if "more" in request.POST:
        return _page(request, form.with_more_rows())

    duplicate = None
    if form.is_valid():
        with form.showing_refusals():
            draft = form.draft()
            duplicate = likely_duplicate(ladder, draft)
            if duplicate is None or "is_another" in request.POST:
                place_in_rounds([draft])
                game = record_game(ladder, draft, by=account_of(request))
                return redirect(_address_after(game, form.cleaned_data))
            transaction.set_rollback(True)  # Of any races that the draft has named.
    return _page(request, form, duplicate=duplicate)


def _address_after(game: Game, typed: Values) -> str:
    """The next game keeps a time or a round only if it was typed."""
    query: Values = {"saved": game.pk}
    if typed["played_at"]:
        query["dated"] = "yes"
    if typed["round"] is not None:
        query["round"] = typed["round"]
    return reverse("enter_game", args=[game.ladder.slug], query=query)


def _fresh_page(request: HttpRequest, ladder: Ladder) -> HttpResponse:
    address = Address(request.GET)
    address.is_valid()
    given, form_class = address.cleaned_data, form_for(ladder)
    saved = ladder.games.with_seats().filter(pk=given.get("saved") or 0).first()
    if saved is None:
        initial = _in_tournament(ladder, given)
        return _page(request, form_class(ladder, initial=initial))

    kept = {"played_at": saved.played_at if given["dated"] else None, "round": given.get("round")}
    initial = form_class.after(saved) | kept
    return _page(request, form_class(ladder, initial=initial), **_receipt(saved))


def _in_tournament(ladder: Ladder, given: Values) -> Values:
    event = ladder.events.filter(slug=given.get("tournament") or "").first()
    if event is None:
        return {}
    # Dated today, a game of a past tournament would be rated after all that followed it.
    day = event.ends_on if event.ends_on < timezone.localdate() else None
    return {"tournament": event.slug, "round": given.get("round"), "played_at": [day, None]}


def _receipt(game: Game) -> dict[str, Any]:
    changes = rating_changes([game])
    moves = []
    for seat in game.lineup:
        change = changes.get((game.pk, seat.player_id))
        moves.append((seat, change, change and game.ladder.show(change.after)))
    is_pending = bool(game.outcome and pending_games([game]))
    return {"saved": game, "moves": moves if changes else [], "is_pending": is_pending}


def _page(request: HttpRequest, form: GameForm, **context: Any) -> HttpResponse:
    if not context.get("duplicate"):
        form.focus()
    recent = form.ladder.games.with_seats().newest_first()[:RECENT_GAMES]
    context |= {"ladder": form.ladder, "form": form, "recent": recent}
    return render(request, "results/enter.html", context)
