"""An organiser's pages about who is who."""

from collections.abc import Iterable

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy as _

from core.once import submitted_once
from desk.duplicates import alike_pairs, could_be_one
from desk.personal_links import obstacle_to_link
from ladder.access import may_change_player
from ladder.actions.players import add_player
from ladder.events.log import latest_changes
from ladder.models import ApiKey, Game, Seat
from laureate.web.access import account_of, require_any_organiser
from laureate.web.corrections import forms as player_forms
from laureate.web.corrections.changes import listed
from laureate.web.forms import refusals_shown_on
from laureate.web.pages.reading import page_of
from players.lookup import near_matches, player_at, unambiguous
from players.models import Name, Player
from players.spelling import LONGEST_NAME, sort_key

GAMES_PER_PAGE = 50
PAIRS_PER_PAGE = 25
CHANGES_SHOWN = 5
FORMS = (
    player_forms.Rename,
    player_forms.SetExternalId,
    player_forms.AddName,
    player_forms.RemoveName,
    player_forms.MoveName,
    player_forms.Merge,
    player_forms.VoidGames,
    player_forms.MarkAi,
)


class NewPlayerForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=LONGEST_NAME, widget=forms.TextInput({"autofocus": True})
    )
    qualifier = forms.CharField(
        label=_("Qualifier"),
        max_length=LONGEST_NAME,
        required=False,
        help_text=_("Only to tell namesakes apart: a town, say."),
    )
    is_ai = forms.BooleanField(
        label=_("This is an AI player"),
        required=False,
        help_text=_("AI players are labelled and never ranked, and their games are unrated."),
    )


@login_required
@submitted_once
def new_player(request: HttpRequest) -> HttpResponse:
    account = require_any_organiser(request)
    form = NewPlayerForm(request.POST or None)
    alike = []
    if form.is_valid():
        name = form.cleaned_data["name"]
        if request.POST.get("is_another") != name:
            alike = near_matches(name)
        if not alike:
            with refusals_shown_on(form):
                player = add_player(**form.cleaned_data, by=account)
                messages.success(request, gettext("Added %s.") % player)
                return redirect(request.path)
    return render(request, "organising/new_player.html", {"form": form, "alike": alike})


def _submitted(shown: Iterable[player_forms.PlayerForm]) -> HttpResponse | None:
    for form in shown:
        if form.is_valid():
            with refusals_shown_on(form):
                return form.submit()
    return None


@login_required
@submitted_once
def manage_player(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_at(slug)
    if player.slug != slug and request.method != "POST":  # A redirect would drop what was typed.
        return redirect("manage_player", player.slug)
    player_forms.require_right_to(request, player)
    shown = {form.key: form(request, player, to=request.GET.get("into", "")) for form in FORMS}
    shown["move"].initial.clear()
    if response := _submitted(shown.values()):
        return response

    games = dict(player.seats.order_by().values_list("name").annotate(Count("pk")))
    names = player.names.order_by("kind", "search")
    alike = {name.player for name in near_matches(player.name, 8)} - {player}
    alike_names = [each.main_name for each in alike if could_be_one(player, each)]
    recent = latest_changes(account_of(request), player=player, limit=CHANGES_SHOWN)
    context = {
        "player": player,
        "uses_api": ApiKey.objects.exists(),
        "is_link_offered": not obstacle_to_link(player, account_of(request)),
        "forms": shown,
        "further_names": [
            (name, games.get(name.pk, 0)) for name in names if name.kind != Name.Kind.MAIN
        ],
        "game_count": sum(games.values()),
        "alike": sorted(unambiguous(alike_names), key=sort_key),
        "entries": listed(recent),
    }
    return render(request, "corrections/player.html", context)


@login_required
def split_player(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_at(slug)
    player_forms.require_right_to(request, player)
    form = player_forms.Split(request, player)
    if response := _submitted([form]):
        return response
    games = Game.objects.played_by(player).newest_first().with_seats().select_related("ladder")
    page = page_of(request, games, GAMES_PER_PAGE)
    form.turn_to(page)
    context = {"player": player, "form": form, "page": page}
    return render(request, "corrections/split.html", context)


@login_required
def duplicates(request: HttpRequest) -> HttpResponse:
    account = require_any_organiser(request)
    page = page_of(request, alike_pairs(), PAIRS_PER_PAGE)
    shown = [pair.tolist() for pair in page]
    players = Player.objects.in_bulk([pk for pair in shown for pk in pair])
    seats = Seat.objects.filter(player__in=players).order_by()
    games = dict(seats.values_list("player").annotate(Count("pk")))
    pairs = []
    for ids in shown:
        # The one with more games stays, and otherwise the older.
        stays, goes = (players[pk] for pk in sorted(ids, key=lambda pk: -games.get(pk, 0)))
        if could_be_one(goes, stays):
            pairs.append(
                {
                    "players": [(each, games.get(each.pk, 0)) for each in (goes, stays)],
                    "goes": goes,
                    "stays": stays,
                    "into": unambiguous([stays.main_name])[0],
                    "is_allowed": all(may_change_player(account, each) for each in (goes, stays)),
                }
            )
    return render(request, "corrections/duplicates.html", {"page": page, "pairs": pairs})
