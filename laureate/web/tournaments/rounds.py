"""Pairing rounds, and entering their results."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _, ngettext
from django.views.decorators.http import require_POST

from core.once import submitted_once
from core.refusals import Refusal
from desk.games import submit_round
from laureate.web.access import account_of, organised_tournament
from laureate.web.asking import asks_first
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from laureate.web.tournaments.pairing_forms import PairingsForm, board_set
from laureate.web.tournaments.public import check_round
from laureate.web.tournaments.round_forms import RoundForm, result_set
from tournaments import round_actions
from tournaments.game_lists import games_of, lines_for
from tournaments.models import MOST_ENTRIES, Tournament
from tournaments.rounds import Schedule

MOST_NAMED = 40


def next_step(schedule: Schedule) -> dict[str, Any]:
    """The context of `_next_round.html`."""
    try:
        round_actions.check_pairable(schedule)
    except Refusal as refusal:
        return {"obstacle": refusal.message}
    return {"can_pair_ahead": schedule.tournament.rules.can_pair_ahead(schedule)}


@login_required
@require_POST
@submitted_once
def pair_round(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    tournament, to_end = organised_tournament(request, slug), "to_end" in request.POST
    check_round(number)
    with refusals_as_messages(request):
        round_actions.pair_round(tournament, number, by=account_of(request), to_end=to_end)
        _point_out_slips(request, tournament, number)
        if not (to_end or tournament.rules.has_bracket):
            return redirect("enter_round", slug, number)
    return redirect("run_tournament", slug)


def _point_out_slips(request: HttpRequest, tournament: Tournament, number: int) -> None:
    """A round may leave players out or repeat a meeting, but never unnoticed."""
    schedule = Schedule(tournament)
    if schedule.round(number).waiting and (left_out := schedule.left_out(number, MOST_NAMED)):
        messages.warning(request, _("Not paired: %s.") % ", ".join(map(str, left_out)))
    if again := tournament.rules.rematches(schedule, number)[:MOST_NAMED]:
        listed = ", ".join(map(str, tournament.boards.filter(round=number, number__in=again)))
        messages.warning(request, _("These players have met before: %s.") % listed)


@login_required
@require_POST
@asks_first
@submitted_once
def unpair_round(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    check_round(number)
    with refusals_as_messages(request):
        round_actions.unpair_round(tournament, number, by=account_of(request))
        unpaired = _("Round %d is no longer paired.") % number
        is_bracket = tournament.rules.has_bracket
        messages.success(request, _("The draw is taken back.") if is_bracket else unpaired)
    return redirect("run_tournament", slug)


@login_required
@submitted_once
def edit_pairings(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    check_round(number)
    if not tournament.is_head_to_head:
        raise Http404(_("Only tournaments on two-player ladders can be paired."))
    if tournament.rules.has_bracket:
        return redirect("seed_bracket", slug)
    schedule, data = Schedule(tournament), request.POST or None
    form, rows = PairingsForm(schedule, number, data), board_set(schedule, number, data)
    if form.is_valid() and rows.is_valid():
        with refusals_shown_on(form):
            by = account_of(request)
            round_actions.set_boards(tournament, number, *rows.placed(by), by=by)
            messages.success(request, _("The pairings of round %d are saved.") % number)
            _point_out_slips(request, tournament, number)
            return redirect("run_tournament", slug)
    context = _round_context(schedule, number) | {"form": form, "rows": rows}
    return render(request, "tournaments/pairings.html", context)


@login_required
@submitted_once
def enter_round(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    check_round(number)
    if not tournament.is_head_to_head:
        query = {"tournament": slug, "round": str(number)}
        return redirect(reverse("enter_game", args=[tournament.ladder.slug], query=query))
    schedule, data = Schedule(tournament), request.POST or None
    form = RoundForm(tournament, number, data)
    rows = result_set(schedule, number, data)
    if form.is_valid() and rows.is_valid():
        with refusals_shown_on(form):
            drafts, byes = rows.results(schedule, number, form.blank_game(), account_of(request))
            submit_round(tournament, number, drafts, byes, by=account_of(request))
            count = len(drafts) + len(byes)
            saved = ngettext("%d result is saved.", "%d results are saved.", count)
            messages.success(request, saved % count)
            return redirect(f"{request.path}?saved")

    stored = games_of(tournament, number).values_list("pk", flat=True)[:MOST_ENTRIES]
    context = _round_context(schedule, number) | {
        "form": form,
        "rows": rows,
        "lines": lines_for(tournament, stored),
        "byes": schedule.byes(number),
        "just_saved": "saved" in request.GET and not data,
    }
    return render(request, "tournaments/enter_round.html", context | next_step(schedule))


def _round_context(schedule: Schedule, number: int) -> dict[str, Any]:
    return {
        "tournament": schedule.tournament,
        "ladder": schedule.tournament.ladder,
        "schedule": schedule,
        "round": schedule.round(number),
        "left_out": schedule.left_out(number, MOST_NAMED),
    }
