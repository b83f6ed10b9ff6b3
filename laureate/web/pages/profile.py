from statistics import fmean

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from ladder.access import may_change_player
from ladder.models import Game, Ladder
from ladder.ratings.careers import Career
from ladder.ratings.changes import game_lines
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow, rows_for
from ladder.ratings.rivalries import rivals_of
from ladder.scopes import Scope
from laureate.web.figures import figure_response
from laureate.web.graphs import rating_graph
from laureate.web.pages.reading import moved_to, page_of, reading
from players.lookup import player_at
from players.models import Name

PAGE_SIZE = 10
TOURNAMENTS_LISTED = 5
TOURNAMENTS_MARKED = 30
RANGES = {"3m": (_("3 months"), 92), "year": (_("Year"), 366), "all": (_("All"), None)}


@reading
def profile(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_at(slug)
    if player.slug != slug:
        return moved_to(request, "player", player.slug)
    rows, names = rows_for(player), list(player.names.order_by("pk"))
    row = next((row for row in rows if row.ladder.slug == request.GET.get("ladder")), None)
    row = row or next(iter(rows), None)
    context = {
        "player": player,
        "aliases": [name.text for name in names if name.kind == Name.Kind.ALIAS],
        "characters": [name.text for name in names if name.kind == Name.Kind.CHARACTER],
        "row": row,
        "other_rows": [other for other in rows if other is not row],
        "may_change": request.user.is_authenticated and may_change_player(request.user, player),
    }
    if row:
        context |= _on_ladder(request, row)
    return render(request, "pages/profile.html", context)


def _on_ladder(request: HttpRequest, row: LeaderboardRow) -> dict[str, object]:
    ladder, player = row.ladder, row.player
    career = Career(Scope(ladder), player)
    page = page_of(request, career, PAGE_SIZE)
    game_ids = [entry.game for entry in page]
    brilliancies = career.brilliancies()
    chosen_range = request.GET.get("range", "all")
    return {
        "ladder": ladder,
        "kind": ladder.kind,
        "ranked_count": Leaderboard(Scope(ladder)).ranked_count,
        "since": career.since,
        "ranges": [(key, label) for key, (label, _days) in RANGES.items()],
        "range": chosen_range if chosen_range in RANGES else "all",
        "rivals": rivals_of(player, ladder),
        "tallies": career.tallies(),
        "brilliancies": brilliancies,
        "brilliancy": fmean(brilliancies) if brilliancies else None,
        "tournaments": career.appearances(TOURNAMENTS_LISTED),
        "page": page,
        "lines": game_lines(Game.objects.listed(game_ids, [ladder]), player),
    }


def ladder_in_query(request: HttpRequest) -> Ladder:
    slug = request.GET.get("ladder", "")
    if not slug.isprintable():
        raise Http404
    return get_object_or_404(Ladder, slug=slug)


@reading
def graph(request: HttpRequest, slug: str) -> HttpResponse:
    player, ladder = player_at(slug), ladder_in_query(request)
    _label, days = RANGES.get(request.GET.get("range", ""), RANGES["all"])
    career = Career(Scope(ladder), player)
    marks = {
        played.last_game_id: played.tournament.name
        for played in career.appearances(TOURNAMENTS_MARKED)
    }
    return figure_response(rating_graph(ladder, career.curve(days), marks))
