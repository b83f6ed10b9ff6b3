from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ladder.models import Ladder
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope
from laureate.web.pages.reading import page_of, reading
from players.lookup import near_matches
from players.models import Player
from players.spelling import LONGEST_NAME

PAGE_SIZE = 30


@reading
def players(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")[: 2 * LONGEST_NAME].strip()
    everyone = Player.objects.current().filter(is_erased=False).order_by("key")
    page = page_of(
        request,
        (everyone.search(query) if query else everyone).prefetch_related("names"),
        PAGE_SIZE,
    )
    found = list(page)
    boards = [Leaderboard(Scope(ladder)).rows_of(found) for ladder in Ladder.objects.all()]
    context = {
        "query": query,
        "page": page,
        "found": [
            (player, [rows[player.pk] for rows in boards if player.pk in rows]) for player in found
        ],
        "suggestions": near_matches(query) if query and not found else [],
    }
    return render(request, "pages/players.html", context)
