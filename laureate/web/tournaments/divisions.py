"""Dealing an event into divisions or groups, pairing them, and starting the next one."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.once import submitted_once
from core.refusals import Refusal
from ladder.actions.naming import NewName, name_for
from laureate.web.access import account_of, organised_tournament
from laureate.web.asking import asks_first
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from laureate.web.tournaments.lineup_forms import (
    Candidate,
    DealForm,
    DealingChoices,
    MovingChoices,
    NextForm,
    labels_for,
)
from laureate.web.tournaments.proposals import PROPOSE
from players.models import Player
from tournaments.leagues import actions, dealing, promotion
from tournaments.leagues.dealing import Lineup
from tournaments.models import Tournament
from tournaments.rounds import Schedule
from tournaments.tables import Table

USUAL_SIZE = 6


@login_required
@asks_first
@submitted_once
def deal(request: HttpRequest, slug: str) -> HttpResponse:
    """Nothing is stored until the proposal is saved."""
    event = organised_tournament(request, slug)
    try:
        dealing.check_divisible(event)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("run_tournament", slug)
    ratings, proposal = dealing.entrants_by_rating(event), dealing.lineup_of(event)
    count = len(proposal) or max(round(len(ratings) / USUAL_SIZE), 2)
    usual: dict[str, Any] = {"kind": dealing.kind_of(event), "count": count}
    choices = DealingChoices(request.POST or request.GET or usual, event)
    chosen = choices.cleaned_data if choices.is_valid() else usual
    kind, count = chosen["kind"], chosen["count"]
    if choices.is_valid() and (PROPOSE in request.POST or count != len(proposal)):
        with refusals_shown_on(choices):
            proposal = dealing.deal_by_rating(event, kind, count)

    players = Player.objects.in_bulk(ratings)
    candidates = {
        pk: Candidate(event.entrant(players[pk]), event.ladder.show(rating))
        for pk, rating in ratings.items()
    }
    by_rating = [[pk for pk in ratings if pk in ids] for ids in proposal]
    labels = labels_for(event, kind, proposal)
    form = DealForm(event, kind, request.POST or None, choices, candidates, by_rating, labels)
    if form.is_valid():
        with refusals_shown_on(form):
            divisions = [[players[pk] for pk in ids] for ids in form.lineup()]
            settings = {name: form.cleaned_data.get(name) for name in ("format", "movers")}
            dealing.deal(event, divisions, kind=kind, **settings, by=account_of(request))
            messages.success(request, _("Who plays where is saved."))
            return redirect("run_tournament", slug)
    context = {"tournament": event, "choices": choices, "form": form}
    return render(request, "tournaments/deal.html", context)


@login_required
@require_POST
@submitted_once
def pair_divisions(request: HttpRequest, slug: str) -> HttpResponse:
    event = organised_tournament(request, slug)
    with refusals_as_messages(request):
        paired = actions.pair_divisions(event, by=account_of(request))
        messages.success(request, _("Paired: %s.") % ", ".join(each.label for each in paired))
    return redirect("run_tournament", slug)


@login_required
@submitted_once
def start_next(request: HttpRequest, slug: str) -> HttpResponse:
    event = organised_tournament(request, slug)
    try:
        promotion.check_has_next(event)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("run_tournament", slug)
    schedules = [Schedule(division) for division in dealing.divisions_of(event)]
    tables = [schedule.table for schedule in schedules]
    playing = {r.player.pk: str(r.entrant) for table in tables for r in table if not r.is_withdrawn}
    data = request.POST or request.GET or {"movers": event.movers}
    choices = MovingChoices(data, event, list(playing.items()))
    chosen = choices.cleaned_data if choices.is_valid() else {}
    movers, newcomers = chosen.get("movers", event.movers), _newcomers(choices, event)
    proposal = promotion.next_lineup(event, movers, chosen.get("leavers", ()), list(newcomers))

    starts_on, ends_on = promotion.next_days(event)
    form = NextForm(
        tables,
        request.POST or None,
        choices,
        _candidates(event, tables, proposal, newcomers),
        proposal,
        labels_for(event, event.format, proposal),
        initial={"name": event.name, "starts_on": starts_on, "ends_on": ends_on},
    )
    if form.is_valid():
        with refusals_shown_on(form):
            by, lineup = account_of(request), form.lineup()
            players = Player.objects.in_bulk([pk for ids in lineup for pk in ids])
            for pk in (pk for ids in lineup for pk in ids if pk not in players):
                players[pk] = name_for(NewName(newcomers[pk]), by=by, on=choices.here).player
            divisions = [[players[pk] for pk in ids] for ids in lineup]
            details = {name: form.cleaned_data[name] for name in ("name", "starts_on", "ends_on")}
            started = promotion.start_next(event, divisions, **details, movers=movers, by=by)
            messages.success(request, _("The next one is started."))
            return redirect("run_tournament", started.slug)
    context = {
        "tournament": event,
        "choices": choices,
        "form": form,
        "unfinished": [each.tournament.label for each in schedules if each.open_round],
    }
    return render(request, "tournaments/next.html", context)


def _newcomers(choices: MovingChoices, event: Tournament) -> dict[int, str]:
    """The typed names by their players' ids. Those not yet made have negative ones."""
    typed = choices.cleaned_data["names"] if choices.is_valid() and not event.team_size else []
    found = choices.here.match(typed)
    return {found[text][0].player_id if found[text] else ~n: text for n, text in enumerate(typed)}


def _candidates(
    event: Tournament, tables: Sequence[Table], proposal: Lineup, newcomers: dict[int, str]
) -> dict[int, Candidate]:
    positions = {pk: position for position, ids in enumerate(proposal) for pk in ids}
    players = Player.objects.in_bulk(positions)
    candidates = {
        pk: Candidate(event.entrant(players.get(pk)) or newcomers[pk], _("New")) for pk in positions
    }
    for position, table in enumerate(tables):
        rows = list(table)
        for row in (row for row in rows if not row.is_withdrawn):
            goes_to = positions.get(row.player.pk, position)
            is_level = any(
                other.place == row.place and positions.get(other.player.pk, goes_to) != goes_to
                for other in rows
            )
            note = _("%(division)s, place %(place)d")
            if is_level and row.player.pk in positions:
                note = _("%(division)s, place %(place)d, level with others: check this one")
            note %= {"division": table.tournament.label, "place": row.place}
            candidates[row.player.pk] = Candidate(row.entrant, note, position - goes_to)
    return candidates
