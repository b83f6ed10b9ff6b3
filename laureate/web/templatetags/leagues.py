"""Divisions, stages, teams and tables, for the pages that show them in passing."""

from typing import Any

from django import template

from core.words import figures
from ladder.models import BaseTournament
from players.models import Player
from tournaments.brackets.charts import Chart
from tournaments.leagues.actions import is_pairable
from tournaments.leagues.overviews import Overview
from tournaments.leagues.stages import can_lead_to_knockout, discrepancy_of, knockout_of
from tournaments.models import Tournament
from tournaments.rounds import Schedule
from tournaments.teams import Team

MOST_LINKED = 9

register = template.Library()


@register.filter
def entrant(player: Player | None, tournament: Tournament) -> Team | Player | None:
    return tournament.entrant(player)


@register.filter
def numbers(values: list[float]) -> str:
    return figures(values)


@register.inclusion_tag("tournaments/_part_switch.html", takes_context=True)
def part_switch(context: template.Context, tournament: Tournament) -> dict[str, Any]:
    """Links to the nearest parts. On the event's own page, its closing knockout follows."""
    event = tournament.parent or tournament
    parts = list(event.parts.in_order_of_parts())
    position = parts.index(tournament) if tournament in parts else 0
    first = max(min(position - MOST_LINKED // 2, len(parts) - MOST_LINKED), 0)
    knockout = knockout_of(event) if parts and event == tournament else None
    final = Schedule(knockout) if knockout else None
    return {
        "tournament": tournament,
        "event": event,
        "parts": parts[first : first + MOST_LINKED],
        "final": final,
        "chart": final and Chart.of(final),
        "own": context.get("own"),
    }


@register.inclusion_tag("tournaments/_discrepancy.html")
def discrepancy(of: BaseTournament | None) -> dict[str, Any]:
    """For organisers, about the event that this tournament is or belongs to."""
    tournament = Tournament.objects.filter(pk=of.pk).first() if of else None
    return {"found": tournament and discrepancy_of(tournament.parent or tournament)}


@register.inclusion_tag("tournaments/_parts.html", takes_context=True)
def parts_to_run(context: template.Context, event: Tournament) -> dict[str, Any]:
    overview = Overview(event)
    return {
        "csrf_token": context.get("csrf_token"),
        "tournament": event,
        "overview": overview,
        "can_pair": any(map(is_pairable, overview.divisions)),
        "can_lead_to_knockout": can_lead_to_knockout(event),
        "following": Tournament.objects.filter(previous=event).first(),
    }


@register.inclusion_tag("tournaments/_ways_on.html")
def ways_on(schedule: Schedule) -> dict[str, Any]:
    """What else a tournament could become, where that is possible just now."""
    tournament, has_begun = schedule.tournament, schedule.table.has_started or schedule.rounds
    is_between_rounds = schedule.table.has_started and not schedule.open_round
    return {
        "tournament": tournament,
        "kind": tournament.ladder.kind,
        "is_fresh": not (has_begun or tournament.parent_id or tournament.rules.is_casual),
        "can_divide": len(schedule.playing) >= 4,
        "offers_knockout": is_between_rounds and can_lead_to_knockout(tournament),
        "knockout": knockout_of(tournament),
    }
