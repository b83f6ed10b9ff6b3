"""The organiser's page for a club night."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.once import submitted_once
from desk.board_reports import match_on, record_board, reported_on
from desk.club_night import next_games
from ladder.actions.ladder_names import LadderNames
from ladder.actions.naming import name_for
from ladder.models import Actor
from laureate.web.access import account_of, organised_ladder
from laureate.web.editing import EditingForm
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from laureate.web.matchmaking.board_forms import BoardForm
from laureate.web.pickers import PlayerField, pick_on
from players.models import Player
from players.spelling import search_key
from tournaments.actions import enter, withdraw
from tournaments.game_lists import games_of, lines_for
from tournaments.models import Tournament
from tournaments.night.actions import SETTINGS, call_off_game, set_up_night, start_night
from tournaments.night.evenings import open_boards, players_at, regulars, tonight
from tournaments.rounds import Schedule

GAMES_SHOWN = 8


class PresenceForm(forms.Form):
    """Only ticks that differ from those shown count, so two organisers do not undo each other."""

    here = forms.ModelMultipleChoiceField(Player.objects.all(), required=False)
    was_here = forms.ModelMultipleChoiceField(Player.objects.all(), required=False)
    player = PlayerField(label=gettext_lazy("Somebody else"), may_create=True, required=False)

    def save(self, night: Tournament, by: Actor) -> None:
        here, was_here = (set(self.cleaned_data[name]) for name in ("here", "was_here"))
        arrived = sorted(here - was_here, key=str)
        if who := self.cleaned_data["player"]:
            arrived.append(name_for(who, by=by, on=LadderNames(night.ladder)).player)
        for entry in night.entries.filter(player__in=was_here - here, is_withdrawn=False):
            withdraw(night, entry.player, by=by)
        enter(night, arrived, by=by)


class SettingsForm(EditingForm):
    table_size = forms.IntegerField(label=gettext_lazy("Players in a game"))
    table_count = forms.IntegerField(
        label=gettext_lazy("Tables"),
        min_value=1,
        required=False,
        help_text=gettext_lazy("Empty if there is room for everybody."),
    )
    trusts_reports = forms.BooleanField(
        label=gettext_lazy("A player’s report counts at once, without the opponent’s confirmation"),
        required=False,
    )

    def __init__(self, night: Tournament, data: QueryDict | None) -> None:
        super().__init__(data, initial={name: getattr(night, name) for name in SETTINGS})
        if night.ladder.kind.two_player:
            del self.fields["table_size"]


@require_POST
@login_required
def start(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    with refusals_as_messages(request):
        start_night(ladder, by=account_of(request))
        return redirect("club_night", slug)
    return redirect("desk_ladder", slug)


@never_cache
@login_required
@submitted_once
def club_night(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, by = organised_ladder(request, slug), account_of(request)
    if not (night := tonight(ladder)):
        return render(request, "night/none.html", {"ladder": ladder})
    data = request.POST or None
    settings = SettingsForm(night, data if "set_up" in request.POST else None)
    presence = PresenceForm(None if settings.is_bound else data)
    pick_on(ladder, presence)
    if settings.is_valid():
        with refusals_shown_on(settings):
            set_up_night(night, by=by, **settings.cleaned_data)
            return redirect("club_night", slug)
    if presence.is_valid():
        with refusals_shown_on(presence):
            presence.save(night, by)
            with refusals_as_messages(request):
                _act(request, night)
            return redirect("club_night", slug)
    context = {"ladder": ladder, "tournament": night, "settings": settings, "presence": presence}
    return render(request, "night/night.html", context | _as_it_stands(night, presence))


def _act(request: HttpRequest, night: Tournament) -> None:
    if (board := request.POST.get("call_off", "")).isdecimal():
        call_off_game(night, int(board[:9]), by=account_of(request))
    elif "pair" in request.POST and (again := next_games(night, by=account_of(request)).rematches):
        tables = ", ".join(str(board.number) for board in again)
        messages.warning(request, _("A rematch could not be avoided at table %s.") % tables)


def _as_it_stands(night: Tournament, presence: PresenceForm) -> dict[str, Any]:
    boards = [(board, reported_on(board)) for board in open_boards(Schedule(night))]
    entries = list(night.entries.select_related("player"))
    here = [entry.player for entry in entries if not entry.is_withdrawn]
    busy = players_at([board for board, match in boards if not match])
    listed = {*regulars(night.ladder), *(entry.player for entry in entries)}
    latest = games_of(night).order_by("-played_at").values_list("pk", flat=True)[:GAMES_SHOWN]
    ids = [str(player.pk) for player in here]
    ticked, was_ticked = (
        presence[name].value() if presence.is_bound else ids for name in ("here", "was_here")
    )
    return {
        "boards": boards,
        "here": here,
        "free": [player for player in here if player not in busy],
        "left": [entry.player for entry in entries if entry.is_withdrawn],
        "ticks": [
            (player, str(player.pk) in ticked)
            for player in sorted(listed, key=lambda player: search_key(str(player)))
        ],
        "was_here": was_ticked,
        "lines": lines_for(night, latest),
    }


@login_required
@submitted_once
def result(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The organiser enters a table's result, for players who do not."""
    night = tonight(organised_ladder(request, slug))
    waiting = open_boards(Schedule(night)) if night else []
    if not (board := next((each for each in waiting if each.pk == pk), None)):
        messages.info(request, _("This game has a result already, or has been called off."))
        return redirect("club_night", slug)
    form = BoardForm(request.POST or None, match=match_on(board, board.sides[0][0]), side=0)
    if form.is_valid():
        with refusals_shown_on(form):
            sure = form.cleaned_data["despite_scores"]
            game = record_board(form.as_report(), by=account_of(request), despite_scores=sure)
            messages.success(request, _("Recorded: %s.") % game.headline)
            return redirect("club_night", slug)
    return render(request, "night/result.html", {"board": board, "form": form})
