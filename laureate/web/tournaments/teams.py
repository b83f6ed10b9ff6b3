"""Entering a fixed team: by an organiser, or by a player with their partners."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _, gettext_lazy

from core.once import submitted_once
from ladder.actions.naming import name_for
from ladder.models import Actor
from laureate.web.access import account_of, organised_tournament, tournament_at
from laureate.web.forms import refusals_shown_on
from laureate.web.pickers import PlayerField, pick_on
from players.models import Player
from tournaments.models import LONGEST_TEAM_NAME, Tournament
from tournaments.teams import actions


class TeamForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Team name"),
        max_length=LONGEST_TEAM_NAME,
        required=False,
        help_text=gettext_lazy("Optional. Without one, it goes by its players’ names."),
    )

    def __init__(self, tournament: Tournament, data: Any, *, is_own: bool) -> None:
        """Who signs up is the first player, and can name only players that there are."""
        super().__init__(data)
        size = tournament.team_size or 0
        self.players = [f"player{number}" for number in range(1 + is_own, size + 1)]
        for number, name in enumerate(self.players, 1 + is_own):
            label = _("Your partner") if is_own and size == 2 else _("Player %d") % number
            self.fields[name] = PlayerField(label=label, may_create=not is_own)
            self.fields[name].widget.attrs["autofocus"] = name == self.players[0]
        self.order_fields(self.players)
        pick_on(tournament.ladder, self)

    def members(self, by: Actor) -> list[Player]:
        """This makes any new players, so call it in a transaction."""
        return [name_for(self.cleaned_data[name], by=by).player for name in self.players]


@login_required
@submitted_once
def enter_team(request: HttpRequest, slug: str) -> HttpResponse:
    tournament, by = organised_tournament(request, slug), account_of(request)
    if not tournament.team_size:
        return redirect("edit_tournament", slug)
    form = TeamForm(tournament, request.POST or None, is_own=False)
    if form.is_valid():
        with refusals_shown_on(form):
            name = form.cleaned_data["name"]
            team = actions.enter_team(tournament, form.members(by), name, by=by)
            messages.success(request, _("Entered: %s.") % team)
            return redirect(request.path)
    return render(request, "tournaments/team.html", {"tournament": tournament, "form": form})


@login_required
@submitted_once
def sign_up_team(request: HttpRequest, slug: str) -> HttpResponse:
    tournament, account = tournament_at(slug), account_of(request)
    if (own := account.own_player) is None:
        raise PermissionDenied(_("Claim your player before you sign up for a tournament."))
    if not tournament.team_size:
        return redirect(tournament)
    form = TeamForm(tournament, request.POST or None, is_own=True)
    if form.is_valid():
        with refusals_shown_on(form):
            members = [own, *form.members(account)]
            actions.sign_up_team(tournament, members, form.cleaned_data["name"], by=account)
            messages.success(request, _("Your team is entered."))
            return redirect(tournament)
    context = {"tournament": tournament, "form": form, "own": own}
    return render(request, "tournaments/team.html", context)
