"""The page for entering one result after another."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from core.once import submitted_once
from desk.games import LikelyDuplicate, submit_game
from ladder.kinds.checks import LAST_ROUND
from ladder.kinds.conquest import Conquest
from ladder.kinds.mafia import Mafia
from ladder.kinds.two_sides import Duel, Teams
from ladder.models import Game, Ladder
from ladder.ratings.changes import pending_games, rating_changes
from laureate.web.access import account_of, organised_ladder
from laureate.web.results.conquest import ConquestForm
from laureate.web.results.games import GameForm, Values
from laureate.web.results.mafia import MafiaForm
from laureate.web.results.two_sides import DuelForm, TeamsForm

RECENT_GAMES = 6


FORMS: dict[str, type[GameForm]] = {
    Duel.key: DuelForm,
    Teams.key: TeamsForm,
    Mafia.key: MafiaForm,
    Conquest.key: ConquestForm,
}


def form_for(ladder: Ladder) -> type[GameForm]:
    return FORMS[ladder.kind.key]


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

    if form.is_valid():
        try:
            with form.showing_refusals():
                is_unsure = "is_another" not in request.POST
                game = submit_game(
                    ladder, form.draft(), by=account_of(request), unless_duplicate=is_unsure
                )
                return redirect(_address_after(game, form.cleaned_data))
        except LikelyDuplicate as question:
            return _page(request, form, duplicate=question.game)
    return _page(request, form)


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
    tournament = ladder.tournaments.filter(slug=given.get("tournament") or "").first()
    if tournament is None:
        return {}
    # Dated today, a game of a past tournament would be rated after all that followed it.
    day = tournament.ends_on if tournament.ends_on < timezone.localdate() else None
    return {"tournament": tournament.slug, "round": given.get("round"), "played_at": [day, None]}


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
