"""Pairings to print, with room for the results."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from laureate.web.access import tournament_at
from laureate.web.pages.reading import page_of, reading
from laureate.web.tournaments.public import check_round
from players.spelling import search_key
from tournaments.leagues.stages import first_stage
from tournaments.rounds import Schedule

MOST_BOARDS, MOST_SHEETS = 2000, 200  # On one page of all rounds.


@reading
def one_round(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    check_round(number)
    schedule = Schedule(tournament_at(slug))
    sheet = _sheet(schedule, number)
    if not sheet["boards"]:
        raise Http404(_("This round has no pairings."))
    by_name = [
        (player, board.number)
        for board, *_points in sheet["boards"]
        for side in board.sides
        for player in side
    ]
    context = {
        "tournament": schedule.tournament,
        "sheet": sheet,
        "shows_points": not (schedule.table.bracket or schedule.tournament.rules.seats_several),
        "by_name": sorted(by_name, key=lambda entry: search_key(str(entry[0]))),
    }
    return render(request, "tournaments/sheet.html", context)


@reading
def all_rounds(request: HttpRequest, slug: str) -> HttpResponse:
    """Of an event, those of every division."""
    tournament = tournament_at(slug)
    paired = [
        (schedule, round)
        for schedule in first_stage(tournament)
        for round in schedule.rounds
        if round.boards > round.undecided
    ]
    largest = max((round.boards for _schedule, round in paired), default=1)
    page = page_of(request, paired, max(min(MOST_BOARDS // largest, MOST_SHEETS), 1))
    sheets = [_sheet(schedule, round.number) for schedule, round in page]
    context = {"tournament": tournament, "page": page, "sheets": sheets}
    return render(request, "tournaments/sheets.html", context)


def _sheet(schedule: Schedule, number: int) -> dict[str, Any]:
    """What `_sheet.html` takes."""
    drawn = schedule.tournament.boards.filter(round=number).exclude(first=None).exclude(second=None)
    points = schedule.table.points_before(number)
    return {
        "tournament": schedule.tournament,
        "name": schedule.round(number).name,
        "boards": [
            (board, points.get(board.first_id or 0, 0), points.get(board.second_id or 0, 0))
            for board in drawn.with_players()
        ],
        "byes": schedule.byes(number),
    }
