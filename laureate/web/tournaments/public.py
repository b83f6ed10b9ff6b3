"""What anyone can see."""

from itertools import groupby
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from ladder.access import may_organise, organised_by
from ladder.kinds.checks import LAST_ROUND
from ladder.models import Ladder
from laureate.web.pages.reading import reading
from laureate.web.tournaments.requests import check_round, tournament_at
from players.models import Player
from players.spelling import search_key
from tournaments.crosstables import crosstable_of
from tournaments.game_lists import games_of, lines_for
from tournaments.models import Tournament
from tournaments.rounds import Schedule
from tournaments.tables import Table

TOURNAMENTS_PER_PAGE = 15
ROWS_PER_PAGE = 100
GAMES_PER_PAGE = 50
MOST_ROUND_LINKS = 40


class ListFilter(forms.Form):
    q = forms.CharField(required=False, max_length=160)
    ladder = forms.SlugField(required=False, max_length=80)


class RoundFilter(forms.Form):
    round = forms.IntegerField(required=False, min_value=0, max_value=LAST_ROUND)


def _understood(form: forms.Form) -> dict[str, Any]:
    """The filters that make sense. A mangled address shows everything, not an error."""
    form.is_valid()
    return form.cleaned_data


@reading
def tournaments(request: HttpRequest) -> HttpResponse:
    wanted = _understood(ListFilter(request.GET))
    found = Tournament.objects.select_related("ladder")
    if query := wanted.get("q"):
        found = found.named_like(query)
    if slug := wanted.get("ladder"):
        found = found.filter(ladder__slug=slug)
    page = Paginator(found.latest_first(), TOURNAMENTS_PER_PAGE).get_page(request.GET.get("page"))
    unfinished = sorted((t for t in page if not t.is_over), key=lambda t: t.starts_on)
    context = {
        "page": page,
        "unfinished": [Schedule(tournament) for tournament in unfinished],
        "finished": [Table(tournament) for tournament in page if tournament.is_over],
        "wanted": wanted,
        "ladders": Ladder.objects.filter(pk__in=Tournament.objects.values("ladder")),
        "organised": organised_by(request.user).filter(is_archived=False),
    }
    return render(request, "tournaments/list.html", context)


@reading
def tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = tournament_at(slug)
    schedule = Schedule(tournament)
    table, open_round = schedule.table, schedule.open_round
    number = _understood(RoundFilter(request.GET)).get("round")
    games = games_of(tournament, number).values_list("pk", flat=True)
    page = Paginator(games, GAMES_PER_PAGE).get_page(request.GET.get("page"))
    lines = lines_for(tournament, page)
    byes = schedule.byes(*{line.game.round for line in lines if line.game.round is not None})
    own: Player | None = getattr(request.user, "player", None)
    # The pairings of the round asked for, or else of the one being played.
    paired = open_round if number is None else schedule.round(number)
    context = {
        "tournament": tournament,
        "ladder": tournament.ladder,
        "schedule": schedule,
        "table": table,
        "rows": table[:ROWS_PER_PAGE],
        "crosstable": crosstable_of(table),
        "number": number,
        "round_links": schedule.rounds[-MOST_ROUND_LINKS:],
        "page": page,
        "groups": [
            (round, list(group), [bye for bye in byes if bye.round == round])
            for round, group in groupby(lines, lambda line: line.game.round)
        ],
        "own": own,
        "is_playing": own and own.pk in schedule.playing,
        "may_organise": may_organise(request.user, tournament.ladder),
    }
    if paired and paired.waiting:
        context |= {
            "paired": paired,
            "pairings": schedule.waiting_boards(paired.number),
            "byes": schedule.byes(paired.number),
        }
    return render(request, "tournaments/tournament.html", context)


@reading
def whole_table(request: HttpRequest, slug: str) -> HttpResponse:
    table = Table(tournament_at(slug))
    page = Paginator(table, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "tournament": table.tournament,
        "ladder": table.ladder,
        "table": table,
        "page": page,
        "rows": page.object_list,
        "own": getattr(request.user, "player", None),
    }
    return render(request, "tournaments/table.html", context)


@reading
def sheet(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """A round's pairings to print, with room for the results."""
    check_round(number)
    schedule = Schedule(tournament_at(slug))
    tournament, table = schedule.tournament, schedule.table
    pairings = list(
        tournament.boards.filter(
            round=number, first__isnull=False, second__isnull=False
        ).select_related("first", "second")
    )
    if not pairings:
        raise Http404(_("This round has no pairings."))
    points = table.points_before(number)
    boards = [
        (p, points.get(p.first_id or 0, 0), points.get(p.second_id or 0, 0)) for p in pairings
    ]
    by_name = [(p.first, p.number) for p in pairings] + [(p.second, p.number) for p in pairings]
    context = {
        "tournament": tournament,
        "number": number,
        "boards": boards,
        "byes": schedule.byes(number),
        "by_name": sorted(by_name, key=lambda entry: search_key(str(entry[0]))),
    }
    return render(request, "tournaments/sheet.html", context)
