from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from ladder.models import Game
from ladder.ratings.changes import game_lines
from ladder.ratings.rivalries import rivalry_between, rivals_of, shared_ladders
from laureate.web.figures import figure_response
from laureate.web.graphs import rivalry_graph
from laureate.web.pages.profile import ladder_in_query
from laureate.web.pages.reading import moved_to, page_of, reading
from laureate.web.pickers import PlayerField
from players.lookup import player_at
from players.models import Player

PAGE_SIZE = 10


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
    chosen = ladder_in_query(request) if request.GET.get("ladder") else None
    rivalry = rivalry_between(player, opponent, chosen)
    page = page_of(request, rivalry.game_ids[::-1], PAGE_SIZE)
    games = Game.objects.listed(list(map(int, page.object_list)), rivalry.ladders)
    context = {
        "rivalry": rivalry,
        "player": player,
        "opponent": opponent,
        "chosen": chosen,
        "ladders": shared_ladders(player, opponent)
        if chosen
        else sorted(rivalry.ladders, key=lambda ladder: ladder.pk),
        "several": len(rivalry.ladders) > 1,
        "rematch": rematch_for(request, player, opponent),
        "image_url": request.build_absolute_uri(
            reverse(
                "rivalry_image",
                args=[slug, other],
                query={"ladder": chosen.slug} if chosen else None,
            )
        ),
        "page": page,
        "lines": game_lines(games, player),
    }
    return render(request, "pages/rivalry.html", context)


@reading
def graph(request: HttpRequest, slug: str, other: str) -> HttpResponse:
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
