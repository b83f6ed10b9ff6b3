"""All of a ladder's games, newest first."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ladder.game_lines import game_lines
from ladder.models import Ladder
from ladder.receipts import receipt_of
from laureate.pages.leaderboard import ViewForm, end_of
from laureate.pages.reading import reading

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
    if form.is_valid() and (day := form.cleaned_data["as_of"]):
        games = games.filter(played_at__lte=end_of(day))
    # Paging from a game, not by number, is as quick at any depth.
    after = request.GET.get("after", "")[:10]
    if after.isdecimal() and (last := ladder.games.filter(pk=after).first()):
        games = games.filter(
            Q(played_at__lt=last.played_at) | Q(sequence__lt=last.sequence),
            played_at__lte=last.played_at,
        )
    found = list(games.newest_first().with_seats()[: PAGE_SIZE + 1])
    shown = found[:PAGE_SIZE]
    context = {
        "ladder": ladder,
        "form": form,
        "lines": [] if in_progress else game_lines(shown),
        "in_progress": [(game, receipt_of(game)) for game in shown if in_progress],
        "last": shown[-1] if len(found) > PAGE_SIZE else None,
    }
    return render(request, "pages/games.html", context)
