"""Creating a tournament, and changing its details and its K."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy as _, pgettext_lazy
from django.views.decorators.http import require_POST

from core.once import submitted_once
from core.words import figure
from desk.board_reports import players_report
from ladder.kinds.checks import HIGHEST_K
from ladder.models import Ladder
from laureate.web.access import account_of, organised_ladder, organised_tournament
from laureate.web.asking import asks_first
from laureate.web.editing import EditingForm
from laureate.web.forms import DayInput, NumberField, refusals_as_messages, refusals_shown_on
from laureate.web.jobs import show_preview
from laureate.web.tournaments.shapes import add_shape_fields
from tournaments import actions
from tournaments.actions import LONGEST_NAME
from tournaments.formats import FORMATS
from tournaments.formats.base import Format
from tournaments.leagues.actions import change_event_k
from tournaments.models import MOST_ROUNDS, Tournament
from tournaments.tiebreaks import possible_tie_breaks


class KForm(forms.Form):
    k = NumberField(
        label=_("K"),
        initial=1,
        min_value=0,
        max_value=HIGHEST_K,
        help_text=_("Multiplies every rating change. Usually 0.5 to 2, and 0 means unrated."),
    )


class OrderedChoices(forms.MultiWidget):
    """A list to choose from for each place in an order."""

    def __init__(self, choices: list[tuple[str, Any]]) -> None:
        offered, places = [("", "—"), *choices], range(1, len(choices) + 1)
        labels = ({"aria-label": gettext("Tie-break %d") % place} for place in places)
        super().__init__([forms.Select(label, offered) for label in labels])

    def decompress(self, value: Any) -> list[str]:
        return []

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return list(filter(None, super().value_from_datadict(data, files, name)))


class DetailsForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=LONGEST_NAME)
    starts_on = forms.DateField(label=_("First day"), widget=DayInput)
    ends_on = forms.DateField(
        label=_("Last day"), widget=DayInput, required=False, help_text=_("Empty for one day.")
    )
    format = forms.ChoiceField(
        label=_("Pairing"),
        widget=forms.RadioSelect,
        initial=Format.key,
        choices=[
            (key, each.summary)
            for key, each in FORMATS.items()
            if not (each.seats_several or each.ranks_by_round)
        ],
    )
    rounds = forms.IntegerField(
        label=_("Rounds"),
        required=False,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text=_("Empty to decide as you go."),
    )
    signup_open = forms.BooleanField(label=_("Players may sign themselves up"), required=False)
    trusts_reports = forms.BooleanField(
        label=_("A player’s report counts at once, without the opponent’s confirmation"),
        required=False,
    )
    third_place = forms.BooleanField(label=_("Play a match for third place"), required=False)

    def __init__(self, ladder: Ladder, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not ladder.kind.two_player:
            del self.fields["format"], self.fields["third_place"]
        if not players_report(ladder.kind):
            del self.fields["trusts_reports"]
        possible = possible_tie_breaks(ladder.kind, self.initial.get("team_size"))
        choices = [(each.key, each.name) for each in possible]
        self.fields["tie_breaks"] = forms.MultipleChoiceField(
            label=_("Tie-breaks, in order"),
            choices=choices,
            widget=OrderedChoices(choices),
            required=False,
            help_text=_("Choose none for the usual ones, which the tournament’s page lists."),
        )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        return values | {"ends_on": values.get("ends_on") or values.get("starts_on")}


class NewTournamentForm(DetailsForm):
    k = KForm.base_fields["k"]


class EditTournamentForm(DetailsForm, EditingForm):
    def __init__(self, tournament: Tournament, data: QueryDict | None = None) -> None:
        initial = {name: getattr(tournament, name) for name in actions.EDITABLE}
        super().__init__(tournament.ladder, data, initial=initial)
        self.page = reverse("edit_tournament", args=[tournament.slug])
        if tournament.team_size:
            self.fields["third_place"] = self.base_fields["third_place"]
        add_shape_fields(self, tournament)

    def clean_format(self) -> str:
        chosen: str = self.cleaned_data["format"] or self.initial["format"]
        return chosen


@login_required
@submitted_once
def new_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = NewTournamentForm(
        ladder, request.POST or None, initial={"starts_on": timezone.localdate()}
    )
    if form.is_valid():
        with refusals_shown_on(form):
            made = actions.create_tournament(ladder, **form.cleaned_data, by=account_of(request))
            return redirect("run_tournament", made.slug)
    return render(request, "tournaments/new.html", {"ladder": ladder, "form": form})


@login_required
@asks_first
@submitted_once
def edit_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    form = EditTournamentForm(tournament, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            actions.edit_tournament(tournament, **form.cleaned_data, by=account_of(request))
            messages.success(request, gettext("The details are saved."))
            return redirect("run_tournament", slug)
    return _edit_page(request, tournament, form, KForm(initial={"k": tournament.k}))


@login_required
@require_POST
def tournament_k(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    form = KForm(request.POST)
    if form.is_valid():
        k = form.cleaned_data["k"]
        title = gettext("Change the K of %(name)s from %(old)s to %(new)s")
        with refusals_shown_on(form):
            return show_preview(
                request,
                change_event_k,
                title % {"name": tournament, "old": figure(tournament.k), "new": figure(k)},
                ladders=[tournament.ladder],
                back=tournament.get_absolute_url(),
                tournament=tournament.pk,
                k=k,
            )
    return _edit_page(request, tournament, EditTournamentForm(tournament), form)


@login_required
@require_POST
@submitted_once
def delete_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    with refusals_as_messages(request):
        actions.delete_tournament(tournament, by=account_of(request))
        messages.success(request, gettext("%s is deleted.") % tournament)
        return redirect("tournaments")
    return redirect("edit_tournament", slug)


def _edit_page(
    request: HttpRequest, tournament: Tournament, form: DetailsForm, k_form: KForm
) -> HttpResponse:
    context = {"tournament": tournament, "form": form, "k_form": k_form}
    return render(request, "tournaments/edit.html", context)
