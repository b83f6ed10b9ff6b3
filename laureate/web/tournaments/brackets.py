"""A bracket's own page, and the organiser's forms for its seeding and its match lengths."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _, gettext_lazy

from core.once import submitted_once
from ladder.kinds.matches import LENGTH
from laureate.web.access import account_of, organised_tournament, tournament_at
from laureate.web.asking import asks_first
from laureate.web.editing import EditingForm
from laureate.web.forms import refusals_shown_on
from laureate.web.pages.reading import reading
from laureate.web.results.matches import LengthField
from players.models import Player
from tournaments.brackets.actions import draw_bracket, planned_rounds, set_lengths
from tournaments.brackets.charts import Chart
from tournaments.brackets.reading import seeds_of
from tournaments.brackets.seeding import Seeding
from tournaments.models import MOST_ENTRIES, Tournament
from tournaments.rounds import Schedule

BY_HAND = "hand"


class SeedingForm(EditingForm):
    seeding = forms.ChoiceField(
        label=gettext_lazy("Seed the entrants"),
        widget=forms.RadioSelect,
        choices=[*Seeding.choices, (BY_HAND, gettext_lazy("By hand"))],
        help_text=gettext_lazy("By hand, those without a number fill the other seeds by rating."),
    )

    def __init__(self, schedule: Schedule, data: QueryDict | None) -> None:
        self.seeds = {pk: seed for seed, pk in seeds_of(schedule.tournament).items()}
        super().__init__(data, initial={"seeding": BY_HAND if self.seeds else Seeding.RATING})
        self.players, self.ratings = Player.objects.in_bulk(schedule.playing), schedule.ratings()
        for pk, player in self.players.items():
            self.fields[f"seed{pk}"] = forms.IntegerField(
                label=str(schedule.table.teams.get(pk) or player),
                initial=self.seeds.get(pk),
                min_value=1,
                max_value=MOST_ENTRIES,
                required=False,
            )

    def edited(self) -> Any:
        """A new entrant does not outdate it, and is seeded after the rest."""
        return self.seeds

    @property
    def rows(self) -> list[tuple[forms.BoundField, float]]:
        order = sorted(self.players, key=lambda pk: (self.seeds.get(pk, 0), -self.ratings[pk]))
        return [(self[f"seed{pk}"], self.ratings[pk]) for pk in order]

    def clean(self) -> None:
        self.chosen: dict[int, Player] = {}
        for pk, player in self.players.items():
            seed = self.cleaned_data.get(f"seed{pk}")
            if not seed or self.cleaned_data.get("seeding") != BY_HAND:
                continue
            if (holder := self.chosen.setdefault(seed, player)) != player:
                self.add_error(f"seed{pk}", _("%s has this seed too.") % holder)

    def draw(self) -> tuple[list[Player | None], str]:
        way = self.cleaned_data["seeding"]
        seeds = [self.chosen.get(seed + 1) for seed in range(max(self.chosen, default=0))]
        return seeds, Seeding.RATING if way == BY_HAND else way


class LengthsForm(EditingForm):
    def __init__(self, tournament: Tournament, data: QueryDict | None) -> None:
        self.rounds = planned_rounds(tournament)
        super().__init__(data, initial={round.key: round.length for round in self.rounds})
        for round in self.rounds:
            self.fields[round.key] = field = LengthField(tournament.ladder.kind)
            field.label, field.help_text = round.name, ""

    def clean(self) -> None:
        for key, length in list(self.cleaned_data.items()):
            if key != "version" and length is not None and (fault := LENGTH.problem_with(length)):
                self.add_error(key, fault)

    def lengths(self) -> dict[int, int | None]:
        return {round.number: self.cleaned_data[round.key] for round in self.rounds}


def _with_bracket(tournament: Tournament) -> Tournament:
    if not tournament.rules.has_bracket:
        raise Http404(_("Only a knockout has a bracket."))
    return tournament


@reading
def bracket(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = _with_bracket(tournament_at(slug))
    context = {
        "tournament": tournament,
        "chart": Chart.of(Schedule(tournament)),
        "own": getattr(request.user, "own_player", None),
    }
    return render(request, "tournaments/bracket.html", context)


@login_required
@asks_first
@submitted_once
def seed_bracket(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = _with_bracket(organised_tournament(request, slug))
    form = SeedingForm(Schedule(tournament), request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            draw_bracket(tournament, *form.draw(), by=account_of(request))
            messages.success(request, _("The bracket is drawn."))
            return redirect("run_tournament", slug)
    context = {"tournament": tournament, "form": form, "is_drawn": bool(form.seeds)}
    return render(request, "tournaments/seeding.html", context)


@login_required
@submitted_once
def match_lengths(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = _with_bracket(organised_tournament(request, slug))
    form = LengthsForm(tournament, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            set_lengths(tournament, form.lengths(), by=account_of(request))
            messages.success(request, _("The match lengths are saved."))
            return redirect("run_tournament", slug)
    return render(request, "tournaments/lengths.html", {"tournament": tournament, "form": form})
