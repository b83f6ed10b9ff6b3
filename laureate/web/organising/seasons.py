"""Adding a ladder's seasons, and changing or removing one."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy as _, pgettext_lazy
from django.views.decorators.http import require_POST

from core.once import submitted_once
from ladder.actions import seasons as actions
from ladder.models import Ladder, Season
from ladder.models.season import MOST_MIN_GAMES
from ladder.seasons import DETAILS, RULES, rankings_for, season_among, seasons_of
from laureate.web.access import account_of, organised_ladder
from laureate.web.editing import EditingForm
from laureate.web.forms import DayInput, NumberField, offer, refusals_as_messages, refusals_shown_on
from laureate.web.jobs import show_preview
from laureate.web.pages.reading import page_of
from players.spelling import LONGEST_NAME

SEASONS_PER_PAGE = 12
OPENS_FIRST = _("Open the leaderboard on the running season")


class SeasonFields(forms.Form):
    first_day = forms.DateField(label=_("First day"), widget=DayInput)
    last_day = forms.DateField(label=_("Last day"), widget=DayInput)
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"),
        max_length=LONGEST_NAME,
        required=False,
        help_text=_("Optional. Otherwise it is named after its days."),
    )
    ranked_by = forms.ChoiceField(label=_("Ranked by"))
    carry = NumberField(
        label=_("Carry"),
        min_value=0,
        max_value=1,
        help_text=_(
            "How much of a lifetime rating a season rating starts with. "
            "With 0 everyone starts level, and with 1 from their lifetime rating."
        ),
    )
    min_games = forms.IntegerField(
        label=_("Rated games for a rank"), min_value=0, max_value=MOST_MIN_GAMES
    )

    def __init__(self, ladder: Ladder, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        offer(self.fields["ranked_by"], rankings_for(ladder).items())
        if not ladder.formula.has_season_ratings:
            del self.fields["carry"]


class NewSeasonForm(SeasonFields):
    repeat = forms.TypedChoiceField(
        label=_("Length"),
        coerce=int,
        choices={
            Ladder.Repeat.MONTHLY.value: _("A season every month"),
            Ladder.Repeat.QUARTERLY.value: _("A season every quarter"),
            Ladder.Repeat.YEARLY.value: _("A season every year"),
            Ladder.Repeat.NEVER.value: _("One season, with its own last day"),
        },
        help_text=_(
            "The first day can be in a past year. Repeating seasons fill the days up to your "
            "next season, or else go on by themselves."
        ),
    )
    last_day = forms.DateField(label=_("Last day"), widget=DayInput, required=False)
    opens_first = forms.BooleanField(label=OPENS_FIRST, required=False)
    field_order = ["repeat"]

    def __init__(self, ladder: Ladder, seasons: list[Season], data: Any = None) -> None:
        latest = seasons[-1] if seasons else Season()
        initial = {name: getattr(latest, name) for name in RULES}
        if not seasons:
            initial |= {"first_day": timezone.localdate().replace(day=1), "opens_first": True}
        elif ladder.season_months:
            initial["repeat"] = ladder.season_months
        else:
            initial |= {"repeat": 0, "first_day": latest.last_day + timedelta(days=1)}
        super().__init__(ladder, data, initial)
        if seasons:
            del self.fields["opens_first"]

    def clean(self) -> None:
        if self.cleaned_data.get("repeat"):  # The page hides these two.
            self.cleaned_data |= {"last_day": None, "name": ""}


class SeasonForm(SeasonFields, EditingForm):
    later = forms.BooleanField(label=_("Rank all later seasons in the same way"), required=False)

    def __init__(self, season: Season, has_later: bool, data: Any = None) -> None:
        initial = {name: getattr(season, name) for name in DETAILS}
        super().__init__(season.ladder, data, initial)
        if not has_later:
            del self.fields["later"]


class PlanForm(EditingForm):
    repeat = forms.TypedChoiceField(
        label=_("New seasons begin by themselves"),
        coerce=int,
        choices=Ladder.Repeat.choices,
        help_text=_("Each follows the latest season, and is ranked as that one is."),
    )
    opens_first = forms.BooleanField(label=OPENS_FIRST, required=False)

    def __init__(self, ladder: Ladder, data: Any = None) -> None:
        initial = {"repeat": ladder.season_months, "opens_first": ladder.opens_on_season}
        super().__init__(data, initial=initial, auto_id="plan_%s")
        self.page = reverse("ladder_seasons", args=[ladder.slug])


@login_required
@submitted_once
def ladder_seasons(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = NewSeasonForm(ladder, seasons_of(ladder), request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            season = actions.add_season(ladder, by=account_of(request), **form.cleaned_data)
            added = gettext("The seasons are added, beginning with “%s”.")
            message = added if form.cleaned_data["repeat"] else gettext("“%s” is added.")
            messages.success(request, message % season)
            # Without a fragment of its own, the browser would keep the form's.
            return redirect(f"{request.path}#")
    return _seasons_page(request, ladder, form, PlanForm(ladder))


@login_required
@require_POST
@submitted_once
def plan_seasons(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    plan = PlanForm(ladder, request.POST)
    if plan.is_valid():
        with refusals_shown_on(plan):
            actions.plan_seasons(ladder, by=account_of(request), **plan.cleaned_data)
            messages.success(request, gettext("The plan for seasons is saved."))
            return redirect("ladder_seasons", slug)
    return _seasons_page(request, ladder, NewSeasonForm(ladder, seasons_of(ladder)), plan)


def _seasons_page(
    request: HttpRequest, ladder: Ladder, form: NewSeasonForm, plan: PlanForm
) -> HttpResponse:
    page = page_of(request, seasons_of(ladder)[::-1], SEASONS_PER_PAGE)
    context = {"ladder": ladder, "page": page, "form": form, "plan": plan}
    return render(request, "seasons/manage.html", context)


def _own_season(request: HttpRequest, slug: str, season_slug: str) -> tuple[Season, bool]:
    """With whether any season follows it."""
    seasons = seasons_of(organised_ladder(request, slug))
    if season := season_among(seasons, season_slug):
        return season, season is not seasons[-1]
    raise Http404(gettext("This ladder has no such season."))


@login_required
@submitted_once
def edit_season(request: HttpRequest, slug: str, season_slug: str) -> HttpResponse:
    season, has_later = _own_season(request, slug, season_slug)
    form = SeasonForm(season, has_later, request.POST or None)
    if form.is_valid():
        changed = [name for name in form.changed_data if name in DETAILS]
        with refusals_shown_on(form):
            return show_preview(
                request,
                actions.change_season,
                gettext("Change the season “%s”") % season,
                ladders=[season.ladder],
                back=request.path,
                ladder=season.ladder,
                slug=season.slug,
                details={name: str(form.cleaned_data[name]) for name in changed},
                later=form.cleaned_data.get("later", False),
            )
    context = {"ladder": season.ladder, "season": season, "form": form}
    return render(request, "seasons/edit.html", context)


@login_required
@require_POST
def remove_season(request: HttpRequest, slug: str, season_slug: str) -> HttpResponse:
    season, _has_later = _own_season(request, slug, season_slug)
    back = reverse("edit_season", args=[slug, season.slug])
    with refusals_as_messages(request):
        return show_preview(
            request,
            actions.remove_season,
            gettext("Remove the season “%s”") % season,
            ladders=[season.ladder],
            back=back,
            ladder=season.ladder,
            slug=season.slug,
            later="later" in request.POST,
        )
    return redirect(back)
