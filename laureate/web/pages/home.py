from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ladder.models import Game, Ladder
from ladder.ratings.changes import game_lines
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.timeline import latest_before
from ladder.scopes import Scope
from laureate.web.pages.reading import reading

LEADERS = 3
LATEST_GAMES = 8


@reading
def home(request: HttpRequest) -> HttpResponse:
    ladders = list(Ladder.objects.all())
    active = [ladder for ladder in ladders if not ladder.is_archived]
    latest = latest_before((ladder.games.counted() for ladder in active), None, LATEST_GAMES)
    boards = [Leaderboard(Scope(ladder)) for ladder in active]
    context = {
        "boards": [(board, board[:LEADERS]) for board in boards],
        "archived": [ladder for ladder in ladders if ladder.is_archived],
        "game_count": sum(ladder.game_count for ladder in ladders),
        "lines": game_lines(Game.objects.listed(latest, active)),
    }
    return render(request, "pages/home.html", context)
