"""The pages that correct a stored game. Each leads on to the change that it made."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.once import submitted_once
from desk.games import submit_correction
from ladder.actions.corrections import restore_game, swap_games, void_game
from ladder.models import Game
from laureate.web.access import account_of, require_organiser
from laureate.web.forms import refusals_shown_on
from laureate.web.results.conquest import HandoverForm
from laureate.web.results.entering import form_for
from laureate.web.results.games import CorrectionForm

NEIGHBOURS_SHOWN = 4  # On each side.


class SwapForm(forms.Form):
    other = forms.ModelChoiceField(Game.objects.all(), widget=forms.HiddenInput)


@login_required
@submitted_once
def edit_game(request: HttpRequest, pk: int) -> HttpResponse:
    game = _organised_game(request, pk)
    if request.method != "POST":
        return _page(request, game)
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
    return _page(request, game, form=form)


@login_required
@require_POST
@submitted_once
def set_void(request: HttpRequest, pk: int, is_void: bool) -> HttpResponse:
    game = _organised_game(request, pk)
    form = CorrectionForm(request.POST, prefix="void")
    if form.is_valid():
        with refusals_shown_on(form):
            write = void_game if is_void else restore_game
            return redirect(write(game, **_signed(request, form)))
    return _page(request, game, void_form=form)


@login_required
@require_POST
@submitted_once
def reorder_game(request: HttpRequest, pk: int) -> HttpResponse:
    game = _organised_game(request, pk)
    form = SwapForm(request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(swap_games(game, form.cleaned_data["other"], by=account_of(request)))
    return _page(request, game, swap_form=form)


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
    data = form.cleaned_data
    return {"by": account_of(request), "reason": data["reason"], "version": data["version"]}


def _played_with(game: Game) -> list[Game]:
    """The game among its nearest neighbours with the very same time, in the order of rating."""
    same_time = game.ladder.games.filter(played_at=game.played_at, is_void=False).with_seats()
    earlier = same_time.filter(sequence__lt=game.sequence).newest_first()[:NEIGHBOURS_SHOWN]
    later = same_time.filter(sequence__gt=game.sequence).oldest_first()[:NEIGHBOURS_SHOWN]
    return [*reversed(list(earlier)), game, *later]


def _page(request: HttpRequest, game: Game, **sent: forms.Form) -> HttpResponse:
    context = {
        "game": game,
        "ladder": game.ladder,
        "form": sent.get("form") or form_for(game.ladder)(game.ladder, game=game),
        "void_form": CorrectionForm(prefix="void", initial={"version": game.version}),
        "order": _played_with(game),
        "has_handovers": _has_handovers(game),
    }
    return render(request, "results/edit.html", context | sent)
