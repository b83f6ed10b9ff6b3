"""A ladder's roll of honour, and a player's honours and places."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from desk.honours.lists import KINDS, HonourList, Trophies
from desk.honours.records import Records
from ladder.access import may_organise
from ladder.models import Ladder
from laureate.web.pages.reading import moved_to, page_of, reading
from players.lookup import player_at

PAGE_SIZE = 45


@reading
def roll_of_honour(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    honours, records = HonourList.of_ladder(ladder), Records(ladder)
    kind = request.GET.get("kind", "") if request.GET.get("kind") in KINDS else ""
    page = page_of(request, honours.of_kind(kind), PAGE_SIZE)
    context = {
        "ladder": ladder,
        "kind": kind,
        "page": page,
        "podiums": [list(lines) for _, lines in groupby(page, lambda line: line.contest)],
        "records": records.standing(),
        "is_pending": honours.is_pending or records.is_pending,
        "may_organise": may_organise(request.user, ladder),
    }
    return render(request, "honours/roll.html", context)


@reading
def player_honours(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_at(slug)
    if player.slug != slug:
        return moved_to(request, "player_honours", player.slug)
    trophies = Trophies.of(player, Ladder.objects.all())
    places = trophies.places
    context = {
        "player": player,
        "page": page_of(request, places, PAGE_SIZE),
        "medals": trophies.medals,
        "is_pending": places.is_pending,
    }
    return render(request, "honours/player.html", context)
