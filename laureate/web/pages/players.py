"""The list of players, a player's profile, and the rivalry of two."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core.prepared import prepared
from desk.honours.lists import Trophies
from desk.profiles import LadderProfile
from ladder.access import may_change_player
from ladder.models import Game, Ladder
from ladder.ratings.careers import Career
from ladder.ratings.changes import game_lines
from ladder.ratings.leaderboards import LeaderboardRow, rows_for, rows_on
from ladder.ratings.rivalries import Rivalry, rivalry_between, rivals_of, shared_ladders
from ladder.scopes import Scope
from laureate.web.graphs import figure_response, rating_graph, rivalry_graph
from laureate.web.pages.reading import moved_to, page_of, reading
from laureate.web.pickers import PlayerField
from laureate.web.templatetags.shared_parts import SharedPart
from players.lookup import near_matches, player_at
from players.models import Name, Player
from players.spelling import LONGEST_NAME
from tournaments.night.evenings import night_ids

PLAYERS_PER_PAGE = 30
GAMES_PER_PAGE = 10
TOURNAMENTS_MARKED = 30
RANGES = {"3m": (_("3 months"), 92), "year": (_("Year"), 366), "all": (_("All"), None)}


@reading
def players(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")[: 2 * LONGEST_NAME].strip()
    everyone = Player.objects.current().filter(is_erased=False).by_name()
    matching = everyone.search(query) if query else everyone
    page = page_of(request, matching.prefetch_related("names"), PLAYERS_PER_PAGE)
    found: dict[Player, list[LeaderboardRow]] = {player: [] for player in page}
    for row in rows_on(list(Ladder.objects.all()), found):
        found[row.player].append(row)
    context = {
        "query": query,
        "page": page,
        "found": list(found.items()),
        "suggestions": near_matches(query) if query and not found else [],
    }
    return render(request, "pages/players.html", context)


@reading
def profile(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_at(slug)
    if player.slug != slug:
        return moved_to(request, "player", player.slug)
    rows = rows_for(player)
    row = next((row for row in rows if row.ladder.slug == request.GET.get("ladder")), None)
    row = row or next(iter(rows), None)

    def details() -> dict[str, Any]:
        names = _names_of.rows(player.pk)
        return {
            "player": player,
            "aliases": [text for kind, text in names if kind == Name.Kind.ALIAS],
            "characters": [text for kind, text in names if kind == Name.Kind.CHARACTER],
            "row": row,
            "other_rows": [other for other in rows if other is not row],
            **(_on_ladder(request, row, rows) if row else {}),
        }

    context = {
        "player": player,
        "row": row,
        "details": SharedPart(details),
        "may_change": request.user.is_authenticated and may_change_player(request.user, player),
    }
    return render(request, "pages/profile.html", context)


@prepared
def _names_of(player_id: int) -> QuerySet[Name, Any]:
    return Name.objects.filter(player=player_id).order_by("pk").values_list("kind", "text")


def _on_ladder(
    request: HttpRequest, row: LeaderboardRow, rows: list[LeaderboardRow]
) -> dict[str, object]:
    trophies = Trophies.of(row.player, [each.ladder for each in rows])
    ladder, shown = row.ladder, LadderProfile.of(row, trophies)
    page = page_of(request, shown.career, GAMES_PER_PAGE)
    game_ids = [entry.game for entry in page]
    chosen_range = request.GET.get("range", "all")
    return {
        **vars(shown),
        "medals": trophies.medals,
        "honours": trophies.latest_honours,
        "honours_pending": trophies.places.is_pending,
        "ladder": ladder,
        "kind": ladder.kind,
        "ranges": [(key, label) for key, (label, _days) in RANGES.items()],
        "range": chosen_range if chosen_range in RANGES else "all",
        "page": page,
        "lines": game_lines(Game.objects.listed(game_ids, [ladder]), row.player),
    }


def chosen_ladder(request: HttpRequest) -> Ladder | None:
    """None stands for all of them."""
    return ladder_in_query(request) if request.GET.get("ladder") else None


def ladder_in_query(request: HttpRequest) -> Ladder:
    slug = request.GET.get("ladder", "")
    if not slug.isprintable():
        raise Http404
    return get_object_or_404(Ladder, slug=slug)


@reading
def player_graph(request: HttpRequest, slug: str) -> HttpResponse:
    player, ladder = player_at(slug), ladder_in_query(request)
    _label, days = RANGES.get(request.GET.get("range", ""), RANGES["all"])
    career = Career(Scope(ladder), player)
    marks = {
        played.last_game_id: str(played.tournament)
        for played in career.appearances(TOURNAMENTS_MARKED, night_ids(ladder))
    }
    return figure_response(rating_graph(ladder, career.curve(days), marks))


def pair_at(slug: str, other: str) -> tuple[Player, Player]:
    player, opponent = player_at(slug), player_at(other)
    if player == opponent:
        raise Http404(_("A rivalry takes two different players."))
    return player, opponent


def rematch_for(request: HttpRequest, one: Player, other: Player) -> Player | None:
    """Whichever of the two the visitor could challenge, being the other."""
    for own, opponent in ((one, other), (other, one)):
        if own.account_id and own.account_id == request.user.pk and opponent.account_id:
            return opponent
    return None


@reading
def rivalry(request: HttpRequest, slug: str, other: str) -> HttpResponse:
    player, opponent = pair_at(slug, other)
    if (player.slug, opponent.slug) != (slug, other):
        return moved_to(request, "rivalry", player.slug, opponent.slug)
    chosen = chosen_ladder(request)
    rivalry = rivalry_between(player, opponent, chosen)
    by_age = sorted(rivalry.ladders, key=lambda ladder: ladder.pk)
    query = {"ladder": chosen.slug} if chosen else None
    image = reverse("rivalry_image", args=[slug, other], query=query)
    context = {
        "rivalry": rivalry,
        "player": player,
        "opponent": opponent,
        "chosen": chosen,
        "ladders": shared_ladders(player, opponent) if chosen else by_age,
        "rematch": rematch_for(request, player, opponent),
        "image_url": request.build_absolute_uri(image),
        "card": SharedPart(lambda: {"rivalry": rivalry}),
        "meetings": SharedPart(lambda: _meetings(request, rivalry)),
    }
    return render(request, "pages/rivalry.html", context)


def _meetings(request: HttpRequest, rivalry: Rivalry) -> dict[str, Any]:
    page = page_of(request, rivalry.game_ids[::-1], GAMES_PER_PAGE)
    games = Game.objects.listed(list(map(int, page.object_list)), rivalry.ladders)
    return {
        "rivalry": rivalry,
        "player": rivalry.player,
        "several": len(rivalry.ladders) > 1,
        "page": page,
        "lines": rivalry.meetings_in(games),
    }


@reading
def pair_graph(request: HttpRequest, slug: str, other: str) -> HttpResponse:
    return figure_response(rivalry_graph(ladder_in_query(request), *pair_at(slug, other)))


class CompareForm(forms.Form):
    other = PlayerField(label=_("Compare with"))


@reading
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_at(slug)
    form = CompareForm(request.GET or None)
    if form.is_valid():
        opponent = form.cleaned_data["other"].player
        if opponent != player:
            return redirect("rivalry", player.slug, opponent.slug)
        form.add_error("other", _("Pick somebody else."))
    context = {"player": player, "form": form, "rivals": rivals_of(player, limit=15)}
    return render(request, "pages/compare.html", context)
