"""Adding a player, or an AI player, ahead of their first game."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy as _

from core.once import submitted_once
from ladder.actions.players import add_player
from laureate.web.access import require_any_organiser
from laureate.web.forms import refusals_shown_on
from players.lookup import near_matches
from players.spelling import LONGEST_NAME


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
