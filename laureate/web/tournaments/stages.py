"""Drawing the knockout that groups or a Swiss lead to."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from core.once import submitted_once
from core.refusals import Refusal
from laureate.web.access import account_of, organised_tournament
from laureate.web.asking import asks_first
from laureate.web.forms import refusals_shown_on
from laureate.web.tournaments.proposals import ProposalForm
from laureate.web.tournaments.setup import DetailsForm
from tournaments.formats import BRACKETS, FORMATS
from tournaments.leagues import stages
from tournaments.models import MOST_ENTRIES


class QualifiersForm(forms.Form):
    qualifiers = forms.IntegerField(
        label=_("How many go through"), min_value=1, max_value=MOST_ENTRIES
    )


class KnockoutForm(ProposalForm):
    kept = ("format", "third_place")
    format = forms.ChoiceField(
        label=_("Pairing"),
        widget=forms.RadioSelect,
        choices=[(key, FORMATS[key].summary) for key in BRACKETS],
    )
    third_place = DetailsForm.base_fields["third_place"]

    def __init__(self, seeds: dict[int, int], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.seeds = seeds

    def edited(self) -> Any:
        return self.seeds, self.initial


@login_required
@asks_first
@submitted_once
def draw_knockout(request: HttpRequest, slug: str) -> HttpResponse:
    event = organised_tournament(request, slug)
    schedules, drawn = stages.first_stage(event), stages.knockout_of(event)
    try:
        stages.check_ready(event, schedules)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("run_tournament", slug)
    count = (drawn and drawn.qualifiers) or (2 if len(schedules) > 1 else 4)
    choices = QualifiersForm(request.POST or request.GET or {"qualifiers": count})
    if len(schedules) > 1:
        choices.fields["qualifiers"].label = _("How many go through from each group")
    count = choices.cleaned_data["qualifiers"] if choices.is_valid() else count
    qualification = stages.Qualification([each.table for each in schedules], count)
    seeds = qualification.seeds

    initial = {"format": BRACKETS[0], "third_place": False}
    initial = {name: getattr(drawn, name) for name in initial} if drawn else initial
    form = KnockoutForm(seeds, request.POST or None, choices, initial=initial)
    if form.is_valid():
        with refusals_shown_on(form):
            settings = {name: form.cleaned_data[name] for name in initial}
            return redirect(stages.draw_knockout(event, count, **settings, by=account_of(request)))
    origins = {
        row.player.pk: (schedule.tournament, row)
        for schedule, rows in zip(schedules, qualification.through, strict=True)
        for row in rows
    }
    context = {
        "tournament": event,
        "drawn": drawn,
        "choices": choices,
        "form": form,
        "seeded": [origins[pk] for pk in seeds.values()],
        "level": [row.entrant for row in qualification.level],
    }
    return render(request, "tournaments/knockout.html", context)
