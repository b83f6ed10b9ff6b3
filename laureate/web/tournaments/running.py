"""The organiser's page for a tournament, with its entrants, and players' own sign-up."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Max
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _, gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from core.once import submitted_once
from core.refusals import Refusal
from ladder.actions.ladder_names import LadderNames
from ladder.actions.naming import NewName, Who, name_for
from laureate.web.access import account_of, organised_tournament, tournament_at
from laureate.web.asking import asks_first
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from laureate.web.pages.reading import page_of
from laureate.web.pickers import PlayerField, pick_on
from laureate.web.tournaments.rounds import next_step
from players.lookup import player_at
from players.models import Player
from players.spelling import LONGEST_NAME, search_key
from tournaments import actions
from tournaments.models import MOST_ENTRIES, Tournament
from tournaments.night.evenings import tonight
from tournaments.ordering import neighbours_of, rate_before
from tournaments.rounds import Schedule

MOST_NAMES_QUERIED = 20


class EntrantForm(forms.Form):
    player = PlayerField(label=gettext_lazy("Add a player"), may_create=True)


class EntrantListForm(forms.Form):
    names = forms.CharField(
        label=gettext_lazy("Names, one to a line"),
        widget=forms.Textarea({"rows": 8}),
        max_length=MOST_ENTRIES * 2 * LONGEST_NAME,
    )
    create = forms.BooleanField(
        label=gettext_lazy("Add unknown names as new players"), required=False
    )

    def __init__(self, data: QueryDict | None, here: LadderNames) -> None:
        super().__init__(data)
        self.here = here

    def clean_names(self) -> list[str]:
        lines: list[str] = self.cleaned_data["names"].splitlines()
        names = list(dict.fromkeys(filter(None, map(str.strip, lines))))
        if len(names) > MOST_ENTRIES:
            raise forms.ValidationError(
                ngettext(
                    "A tournament takes at most %d entry.",
                    "A tournament takes at most %d entries.",
                    MOST_ENTRIES,
                )
                % MOST_ENTRIES
            )
        return names

    def clean(self) -> None:
        doubtful = [
            text
            for text, names in self.here.match(self.cleaned_data.get("names", [])).items()
            if len(names) > 1 or not (names or self.cleaned_data["create"])
        ]
        for text in doubtful[:MOST_NAMES_QUERIED]:
            try:
                self.here.find(text)
            except Refusal as doubt:
                self.add_error("names", doubt.message)

    def entrants(self) -> list[Who]:
        return [NewName(text) for text in self.cleaned_data["names"]]


@login_required
@asks_first
def run_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    if tournament == tonight(tournament.ladder):
        return redirect("club_night", tournament.ladder.slug)
    one = EntrantForm(request.POST if "player" in request.POST else None)
    pick_on(tournament.ladder, one)
    here = LadderNames(tournament.ladder)
    many = EntrantListForm(request.POST if "names" in request.POST else None, here)
    form = many if many.is_bound else one
    if form.is_valid():
        with refusals_shown_on(form):
            chosen = many.entrants() if form is many else [one.cleaned_data["player"]]
            players = [name_for(who, by=account_of(request), on=here).player for who in chosen]
            _enter(request, tournament, players)
            return redirect(reverse("run_tournament", args=[slug]) + "?adding" * (form is one))

    one.fields["player"].widget.attrs["autofocus"] = one.is_bound or "adding" in request.GET
    schedule = Schedule(tournament)
    page = page_of(request, schedule.table, MOST_ENTRIES)
    context = {
        "tournament": tournament,
        "ladder": tournament.ladder,
        "schedule": schedule,
        "page": page,
        "entrants": sorted(page, key=lambda row: (row.is_withdrawn, search_key(str(row.entrant)))),
        "neighbours": neighbours_of(tournament),
        "one": one,
        "many": many,
    }
    return render(request, "tournaments/run.html", context | next_step(schedule))


def _enter(request: HttpRequest, tournament: Tournament, players: list[Player]) -> None:
    newest_board = tournament.boards.aggregate(pk=Max("pk", default=0))["pk"]
    messages.success(request, _entered(actions.enter(tournament, players, by=account_of(request))))
    redrawn = tournament.boards.filter(pk__gt=newest_board).first()
    if redrawn and redrawn.is_knockout:
        messages.warning(request, _("The bracket has changed, and so may its board numbers."))
    elif redrawn:
        messages.warning(request, _("The pairings have changed from round %d on.") % redrawn.round)
    elif tournament.rules.seats_several and Schedule(tournament).open_round:
        advice = _("Latecomers have no seat in rounds that are seated. Undo those to seat them.")
        messages.warning(request, advice)


def _entered(players: list[Player]) -> str:
    if not players:
        return _("Nobody new was entered.")
    if len(players) == 1:
        return _("%s is entered.") % players[0]
    return ngettext("%d player is entered.", "%d players are entered.", len(players)) % len(players)


@login_required
@require_POST
@asks_first
def change_entry(request: HttpRequest, slug: str, player_slug: str) -> HttpResponse:
    """Withdraws an entrant, or with `back` brings them back."""
    tournament = organised_tournament(request, slug)
    player = player_at(player_slug)
    with refusals_as_messages(request):
        if "back" in request.POST:
            _enter(request, tournament, [player])
        else:
            entrant = tournament.entrant(player)
            actions.withdraw(tournament, player, by=account_of(request))
            messages.success(request, _("%s is withdrawn.") % entrant)
            if tournament.rules.bracket(tournament):
                messages.info(request, _("They forfeit every match that they have yet to play."))
            else:
                _point_out_boards(request, tournament, player)
    return redirect("run_tournament", slug)


def _point_out_boards(request: HttpRequest, tournament: Tournament, player: Player) -> None:
    """A withdrawal leaves them waiting, and they hold up the end or the knockout."""
    if waiting := Schedule(tournament).waiting_round_of(player):
        advice = _("They are still paired in round %d: enter a forfeit, or pair it anew.")
        messages.warning(request, advice % waiting.number)
    for part in tournament.parts.filter(entries__player=player):
        if Schedule(part).waiting_round_of(player):
            advice = _("They still have games to play in %s: enter those as forfeits.")
            messages.warning(request, advice % part.label)


@login_required
@require_POST
@submitted_once
def reorder_tournaments(request: HttpRequest, slug: str, other: str) -> HttpResponse:
    """Has it rated before the other, or with `after` after it."""
    pair = [organised_tournament(request, slug), tournament_at(other)]
    first, second = reversed(pair) if "after" in request.POST else pair
    with refusals_as_messages(request):
        return redirect(rate_before(first, second, by=account_of(request)))
    return redirect("run_tournament", slug)


@login_required
@require_POST
def sign_up(request: HttpRequest, slug: str) -> HttpResponse:
    """Enters the account's own player, or with `leave` withdraws them."""
    tournament, account = tournament_at(slug), account_of(request)
    player = account.own_player
    if player is None:
        raise PermissionDenied(_("Claim your player before you sign up for a tournament."))
    with refusals_as_messages(request):
        if "leave" not in request.POST:
            actions.sign_up(tournament, player, by=account)
            messages.success(request, _("You are entered."))
        else:
            actions.leave(tournament, player, by=account)
            messages.success(request, _("You have withdrawn."))
    return redirect(tournament)
