"""All of a ladder's games, newest first."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from core.arrays import to_micros
from ladder.models import Game, Ladder
from ladder.ratings.changes import game_lines
from ladder.ratings.receipts import receipt_of
from ladder.ratings.timeline import Place, latest_before, place_of
from laureate.web.pages.leaderboard import LAST_DAY, ViewForm, end_of
from laureate.web.pages.reading import reading

PAGE_SIZE = 40


@reading
def ladder_games(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    in_progress = "in_progress" in request.GET
    games = (
        ladder.games.in_progress()
        if in_progress
        else ladder.games.exclude(outcome="", is_void=False)
    )
    form = ViewForm(request.GET)
    day = form.cleaned_data["as_of"] if form.is_valid() else None
    place = Place(to_micros(end_of(day or LAST_DAY)) + 1, 0)
    after = request.GET.get("after", "")[:10]
    if after.isdecimal() and (last := ladder.games.filter(pk=after).first()):
        place = min(place, place_of(last))
    found = Game.objects.listed(latest_before([games], place, PAGE_SIZE + 1), [ladder])
    shown = found[:PAGE_SIZE]
    context = {
        "ladder": ladder,
        "form": form,
        "lines": [] if in_progress else game_lines(shown),
        "in_progress": [(game, receipt_of(game)) for game in shown if in_progress],
        "last": shown[-1] if len(found) > PAGE_SIZE else None,
    }
    return render(request, "pages/games.html", context)
