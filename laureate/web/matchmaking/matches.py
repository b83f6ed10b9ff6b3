"""One match, from the invitation to the page after the game or an organiser's ruling."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _, ngettext
from django.views.decorators.http import require_POST
from django_htmx.http import HTMX_STOP_POLLING, HttpResponseClientRefresh

from core.once import submitted_once
from core.refusals import Refusal
from desk.board_reports import may_replace
from desk.games import LikelyDuplicate
from desk.reports import brought_up_to_date, change_report, confirm, has_lost_its_board, rule_on
from ladder.access import organised_by
from ladder.models import Game
from ladder.ratings.changes import pending_games, progress_in
from ladder.ratings.rivalries import rivalry_between
from laureate.web.access import for_players, require_any_organiser, require_organiser
from laureate.web.forms import refusals_as_messages
from laureate.web.jobs import render_waiting
from laureate.web.matchmaking.board_forms import BoardForm
from laureate.web.matchmaking.forms import AnswerForm, ResultForm, RulingForm
from laureate.web.matchmaking.group_forms import GroupReportForm, showing_refusals
from laureate.web.pages.reading import page_of
from matchmaking import matches, reports, rulings
from matchmaking.models import LONGEST_OBJECTION, Match
from matchmaking.odds import odds_of
from players.models import Player


def _own_match(player: Player, pk: int) -> Match:
    return brought_up_to_date(get_object_or_404(Match.objects.of(player).in_full(), pk=pk))


def _form(request: HttpRequest, match: Match, side: int) -> ResultForm | GroupReportForm:
    """An organiser has no side."""
    data = request.POST or None
    if match.has_reported_lineup:
        return GroupReportForm(data, match=match)
    if match.is_on_board or match.is_group:
        return BoardForm(data, match=match, side=side)
    return (ResultForm if side else RulingForm)(data, match=match, side=side)


@for_players
@submitted_once
def show(request: HttpRequest, player: Player, pk: int) -> HttpResponse:
    match = _own_match(player, pk)
    side, opponent = match.side_of(player), match.opponent_of(player)
    context: dict[str, Any] = {"match": match, "side": side, "opponent": opponent, "player": player}
    rulings.note_ruling_seen(match, player)
    if match.game_id:
        return _after_the_game(request, player, match.game_id, context)

    form = _form(request, match.told_by(player), side)
    if form.is_valid():
        answers = {n: form.cleaned_data.get(n, False) for n in ("is_another", "despite_scores")}
        try:
            with showing_refusals(form):
                return redirect(change_report(form.as_report(), player, **answers))
        except LikelyDuplicate as question:
            context["duplicate"] = question
    if match.state == Match.State.REPORTED:
        reports.note_seen(match, player)
    if match.state == Match.State.AGREED:
        context["odds"] = odds = odds_of([match])[match]
        context["chance"] = odds[side - 1].win_chance
    if not match.is_group:
        context["rivalry"] = rivalry_between(player, opponent, match.ladder)
    if report := match.open_report:
        context |= {
            "is_reporter": report.reporter == player,
            "may_confirm": player in report.confirmers and not has_lost_its_board(match),
            "may_replace": may_replace(match, player),
            "has_disputed": report.is_disputed_by(player),
        }
    context |= {
        "form": form,
        "company": match.company_of(player),
        "may_report": reports.may_report(match, player),
        "longest_objection": LONGEST_OBJECTION,
    }
    return render(request, "matchmaking/match.html", context)


def _after_the_game(
    request: HttpRequest, player: Player, game_id: int, context: dict[str, Any]
) -> HttpResponse:
    game = Game.objects.with_seats().select_related("ladder").get(pk=game_id)
    report = getattr(context["match"], "report", None)
    context |= {
        "report": report,
        "is_changed": report and not report.agrees_with(game.as_draft()),
        "game": game,
        "ladder": game.ladder,
        "is_pending": bool(pending_games([game])),
        "progress": progress_in(game, player),
    }
    if not context["match"].is_group:
        context["rivalry"] = rivalry_between(player, context["opponent"], game.ladder)
    return render_waiting(request, "matchmaking/after_game.html", context, context["is_pending"])


@for_players
def news(request: HttpRequest, player: Player, pk: int) -> HttpResponse:
    """Polled by the match's page. A report is only announced: a forgotten tab has not seen it."""
    match = _own_match(player, pk)
    if match.stage == request.GET.get("stage"):
        return HttpResponse(status=204)
    if match.state in (Match.State.AGREED, Match.State.FINISHED):
        return HttpResponseClientRefresh()
    context = {"match": match}
    return render(request, "matchmaking/news.html", context, status=HTMX_STOP_POLLING)


@require_POST
@for_players
@submitted_once
def answer(request: HttpRequest, player: Player, pk: int) -> HttpResponse:
    match, form = _own_match(player, pk), AnswerForm(request.POST)
    with refusals_as_messages(request):
        if not form.is_valid():
            raise Refusal(
                ngettext(
                    "Say what is wrong in at most %d character.",
                    "Say what is wrong in at most %d characters.",
                    LONGEST_OBJECTION,
                )
                % LONGEST_OBJECTION
            )
        _act(request.POST.get("action"), match, player, **form.cleaned_data)
    return redirect(match)


def _act(
    action: str | None, match: Match, player: Player, report: int, apart_from: str, objection: str
) -> None:
    if action == "accept":
        matches.accept(match, player)
    elif action == "decline":
        matches.decline(match, player)
    elif action == "call_off":
        matches.call_off(match, player)
    elif action == "confirm":
        confirm(match, player, report, apart_from)
    elif action == "withdraw":
        reports.withdraw_report(match, player, report)
    elif action == "dispute":
        reports.dispute(match, player, report, objection)


@login_required
def disputes(request: HttpRequest) -> HttpResponse:
    organiser = require_any_organiser(request)
    referred = Match.objects.referred_on(organised_by(organiser))
    page = page_of(request, referred.in_full().order_by("pk"), 25)
    decidable = referred.filter(pk__in=[match.pk for match in page]).decidable_by(organiser)
    return render(request, "matchmaking/disputes.html", {"page": page, "decidable": decidable})


@login_required
@submitted_once
def rule(request: HttpRequest, pk: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.in_full(), pk=pk)
    organiser = require_organiser(request, match.ladder)
    back = reverse("disputes")
    if match.tournament and "back" in request.GET:
        back = reverse("run_tournament", args=[match.tournament.slug])
    if not match.open_report:
        messages.info(request, _("That game needs no ruling any more."))
        return redirect(back)
    form = _form(request, match, side=0)
    if "dismiss" in request.POST and not form.is_outdated:
        with refusals_as_messages(request):
            rulings.dismiss(match, organiser)
            messages.success(request, _("The game will not be counted."))
        return redirect(back)
    if form.is_valid():
        answers = {name: form.cleaned_data[name] for name in ("apart_from", "despite_scores")}
        with showing_refusals(form):
            game = rule_on(form.as_report(), by=organiser, **answers)
            messages.success(request, _("Recorded: %s.") % game.headline)
            return redirect(back)
    context = {"match": match, "form": form, "may_rule": rulings.may_rule(organiser, match)}
    return render(request, "matchmaking/dispute.html", context)
