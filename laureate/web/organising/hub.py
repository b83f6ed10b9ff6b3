"""Where an organiser starts: all of their ladders, and one ladder's desk."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ladder.access import organised_by
from ladder.models import Game
from laureate.web.access import organised_ladder, require_any_organiser
from laureate.web.middleware import club_of
from players.models import Club

GAMES_SHOWN = 8
GAMES_IN_PROGRESS_SHOWN = 100


@login_required
def desk(request: HttpRequest) -> HttpResponse:
    ladders = list(organised_by(require_any_organiser(request)))
    club, unnamed = club_of(request), Club()
    context = {
        "ladders": [ladder for ladder in ladders if not ladder.is_archived],
        "archived": [ladder for ladder in ladders if ladder.is_archived],
        "failing": [ladder for ladder in ladders if ladder.failure],
        "is_named": (club.name, club.time_zone) != (unnamed.name, unnamed.time_zone),
        "has_games": Game.objects.exists(),
    }
    return render(request, "organising/desk.html", context)


@login_required
def desk_ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    games = ladder.games.with_seats()
    context = {
        "ladder": ladder,
        "in_progress": games.in_progress().oldest_first()[:GAMES_IN_PROGRESS_SHOWN],
        "recent": games.exclude(outcome="").newest_first()[:GAMES_SHOWN],
        "tournaments": ladder.tournaments.order_by("-starts_on", "-pk")[:GAMES_SHOWN],
    }
    return render(request, "organising/ladder.html", context)
