"""Entering one result after another, and correcting a stored game."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.once import submitted_once
from desk.games import LikelyDuplicate, submit_correction, submit_game
from ladder.actions.corrections import restore_game, swap_games, void_game
from ladder.kinds.checks import LAST_ROUND
from ladder.kinds.conquest import Conquest
from ladder.kinds.mafia import Mafia
from ladder.kinds.placings import Placings
from ladder.kinds.two_sides import Duel, Teams
from ladder.models import Game, Ladder
from ladder.ratings.changes import pending_games, rating_changes
from laureate.web.access import account_of, organised_ladder, require_organiser
from laureate.web.asking import asks_first
from laureate.web.forms import refusals_shown_on, understood
from laureate.web.results.conquest import ConquestForm, HandoverForm
from laureate.web.results.games import CorrectionForm, GameForm
from laureate.web.results.mafia import MafiaForm
from laureate.web.results.placings import PlacingsForm
from laureate.web.results.seats import Values
from laureate.web.results.two_sides import DuelForm, TeamsForm
from laureate.web.tournaments.table_entry import event_of, seating_for
from tournaments.dating import usual_time
from tournaments.models import Tournament

RECENT_GAMES = 6
NEIGHBOURS_SHOWN = 4  # On each side.

FORMS: dict[str, type[GameForm]] = {
    Duel.key: DuelForm,
    Teams.key: TeamsForm,
    Mafia.key: MafiaForm,
    Conquest.key: ConquestForm,
    Placings.key: PlacingsForm,
}


def form_for(ladder: Ladder) -> type[GameForm]:
    return FORMS[ladder.kind.key]


class Address(forms.Form):
    """What the page's address can say."""

    saved = forms.IntegerField(required=False)
    dated = forms.BooleanField(required=False)  # Whether the saved game's time was typed.
    tournament = forms.SlugField(required=False)
    round = forms.IntegerField(min_value=0, max_value=LAST_ROUND, required=False)
    table = forms.IntegerField(required=False)


@login_required
@submitted_once
def enter_game(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    if request.method != "POST":
        return _fresh_page(request, ladder)
    form = form_for(ladder)(ladder, request.POST)
    if "more" in request.POST:
        return _entry_page(request, form.with_more_rows())

    if form.is_valid():
        try:
            with form.showing_refusals():
                is_another = "is_another" in request.POST
                game = submit_game(
                    ladder, form.draft(), by=account_of(request), is_another=is_another
                )
                return redirect(_address_after(game, form.cleaned_data))
        except LikelyDuplicate as question:
            return _entry_page(request, form, duplicate=question)
    return _entry_page(request, form)


def _address_after(game: Game, typed: Values) -> str:
    """The next game keeps a time or a round only if it was typed."""
    query: Values = {"saved": game.pk}
    if typed["played_at"] == game.played_at:
        query["dated"] = "yes"
    elif typed["played_at"] and game.tournament:  # Its round overruled the day that was offered.
        query["tournament"] = game.tournament.slug
    if typed["round"] is not None:
        query["round"] = typed["round"]
    return reverse("enter_game", args=[game.ladder.slug], query=query)


def _fresh_page(request: HttpRequest, ladder: Ladder) -> HttpResponse:
    given, form_class = understood(Address(request.GET)), form_for(ladder)
    saved = ladder.games.with_seats().filter(pk=given.get("saved") or 0).first()
    initial, receipt = _in_tournament(ladder, given), _receipt(saved) if saved else {}
    if saved:
        at = saved.played_at if given["dated"] else None
        initial = form_class.after(saved) | {"played_at": at, "round": given.get("round")} | initial
        if initial["round"] is None:
            initial["tournament"] = event_of(initial["tournament"])
    if seating := seating_for(initial.get("tournament"), initial.get("round"), given.get("table")):
        initial = {"told_by": "score"} | initial | {"seats": seating.seats}
    return _entry_page(request, form_class(ladder, initial=initial), seating=seating, **receipt)


def _in_tournament(ladder: Ladder, given: Values) -> Values:
    tournament = ladder.tournaments.filter(slug=given.get("tournament") or "").first()
    if tournament is None:
        return {}
    day = (offered := usual_time(tournament)) and offered.date()
    return {"tournament": tournament.slug, "round": given.get("round"), "played_at": [day, None]}


def _receipt(game: Game) -> dict[str, Any]:
    changes = rating_changes([game])
    moves = []
    for seat in sorted(game.lineup, key=lambda seat: (seat.place, seat.side) if seat.place else ()):
        change = changes.get((game.pk, seat.player_id))
        moves.append((seat, change, change and game.ladder.show(change.after)))
    is_pending = bool(game.outcome and pending_games([game]))
    return {"saved": game, "moves": moves if changes else [], "is_pending": is_pending}


def _entry_page(request: HttpRequest, form: GameForm, **context: Any) -> HttpResponse:
    offered = Tournament.objects.filter(slug=form.initial.get("tournament") or "")
    if any(offered.values_list("lengths", flat=True)) and not form.is_bound:
        form.initial["length"] = None  # Each game takes that of its round.
    if not context.get("duplicate"):
        form.focus()
    recent = form.ladder.games.with_seats().newest_first()[:RECENT_GAMES]
    context |= {"ladder": form.ladder, "form": form, "recent": recent}
    return render(request, "results/enter.html", context)


class SwapForm(forms.Form):
    other = forms.ModelChoiceField(Game.objects.all(), widget=forms.HiddenInput)


@login_required
@asks_first
@submitted_once
def edit_game(request: HttpRequest, pk: int) -> HttpResponse:
    game = _organised_game(request, pk)
    if request.method != "POST":
        return _edit_page(request, game)
    form = form_for(game.ladder)(game.ladder, request.POST, game=game)
    if "more" in request.POST:
        form = form.with_more_rows()
    elif form.is_valid():
        with form.showing_refusals():
            is_sure = form.cleaned_data.get("despite_scores", False)
            return redirect(
                submit_correction(
                    game, form.draft(), despite_scores=is_sure, **_signed(request, form)
                )
            )
    form.focus()
    return _edit_page(request, game, form=form)


@login_required
@require_POST
@asks_first
@submitted_once
def set_void(request: HttpRequest, pk: int, is_void: bool) -> HttpResponse:
    game = _organised_game(request, pk)
    form = CorrectionForm(game, request.POST, prefix="void")
    if form.is_valid():
        with refusals_shown_on(form):
            write = void_game if is_void else restore_game
            return redirect(write(game, **_signed(request, form)))
    return _edit_page(request, game, void_form=form)


@login_required
@require_POST
@submitted_once
def reorder_game(request: HttpRequest, pk: int) -> HttpResponse:
    game = _organised_game(request, pk)
    form = SwapForm(request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(swap_games(game, form.cleaned_data["other"], by=account_of(request)))
    return _edit_page(request, game, swap_form=form)


@login_required
@submitted_once
def change_hands(request: HttpRequest, pk: int) -> HttpResponse:
    game = _organised_game(request, pk)
    if not _has_handovers(game):
        raise Http404(_("Games on this ladder have no handovers."))
    form = HandoverForm(game, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(form.submit(**_signed(request, form)))
    context = {"game": game, "ladder": game.ladder, "form": form}
    return render(request, "results/hand_over.html", context)


def _organised_game(request: HttpRequest, pk: int) -> Game:
    game = get_object_or_404(Game.objects.with_seats().select_related("ladder"), pk=pk)
    require_organiser(request, game.ladder)
    return game


def _has_handovers(game: Game) -> bool:
    return "handover_turn" in game.ladder.kind.fields


def _signed(request: HttpRequest, form: CorrectionForm) -> dict[str, Any]:
    return {"by": account_of(request), "reason": form.cleaned_data["reason"]}


def _played_with(game: Game) -> list[Game]:
    """The game among its nearest neighbours with the very same time, in the order of rating."""
    same_time = game.ladder.games.filter(played_at=game.played_at, is_void=False).with_seats()
    earlier = same_time.filter(sequence__lt=game.sequence).newest_first()[:NEIGHBOURS_SHOWN]
    later = same_time.filter(sequence__gt=game.sequence).oldest_first()[:NEIGHBOURS_SHOWN]
    return [*reversed(list(earlier)), game, *later]


def _edit_page(request: HttpRequest, game: Game, **sent: forms.Form) -> HttpResponse:
    context = {
        "game": game,
        "ladder": game.ladder,
        "form": sent.get("form") or form_for(game.ladder)(game.ladder, game=game),
        "void_form": CorrectionForm(game, prefix="void"),
        "order": _played_with(game),
        "has_handovers": _has_handovers(game),
    }
    return render(request, "results/edit.html", context | sent)
