from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ladder.game_lines import game_lines
from ladder.models import Game, Ladder
from ladder.standings import Leaderboard
from laureate.pages.reading import reading

LEADERS = 3
LATEST_GAMES = 8


@reading
def home(request: HttpRequest) -> HttpResponse:
    ladders = list(Ladder.objects.all())
    active = [ladder for ladder in ladders if not ladder.is_archived]
    # One short walk down each ladder's index, where a single query would sort every game.
    latest = sorted(
        (
            row
            for ladder in active
            for row in ladder.games.counted()
            .newest_first()
            .values_list("played_at", "sequence", "pk")[:LATEST_GAMES]
        ),
        reverse=True,
    )
    boards = [Leaderboard(ladder) for ladder in active]
    context = {
        "boards": [(board, board[:LEADERS]) for board in boards],
        "archived": [ladder for ladder in ladders if ladder.is_archived],
        "game_count": sum(ladder.game_count for ladder in ladders),
        "lines": game_lines(Game.objects.listed([pk for *_, pk in latest[:LATEST_GAMES]], active)),
    }
    return render(request, "pages/home.html", context)
