"""Check-ins and reports of boards, for the pages that show them in passing."""

from typing import Any

from django import template

from desk.games import board_for
from matchmaking.models import Match
from tournaments.check_in import takes_check_ins
from tournaments.models import Board, Tournament

register = template.Library()


@register.simple_tag
def board_of(match: Match) -> Board | None:
    """The board that the match's open report would settle."""
    return board_for(match, match.report.as_draft()) if match.open_report else None


@register.inclusion_tag("tournaments/_check_ins.html")
def check_ins(tournament: Tournament) -> dict[str, Any]:
    entries = tournament.entries.filter(is_withdrawn=False).select_related("player")
    listed = list(entries) if takes_check_ins(tournament) else []
    listed.sort(key=lambda entry: entry.player.key)
    here = sum(entry.is_checked_in for entry in listed)
    return {"tournament": tournament, "entries": listed, "here": here, "absent": len(listed) - here}


@register.inclusion_tag("tournaments/_open_reports.html")
def open_reports(tournament: Tournament) -> dict[str, Any]:
    matches = tournament.matches.reported().in_full().order_by("round", "pk")
    return {"tournament": tournament, "matches": matches}
