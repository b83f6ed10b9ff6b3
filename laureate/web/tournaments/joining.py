"""The page that joins two tournaments, or splits one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy as _

from core.dates import written
from core.once import submitted_once
from laureate.web.access import account_of, organised_tournament
from laureate.web.forms import DayInput, offer, refusals_shown_on
from laureate.web.jobs import show_preview
from tournaments.actions import LONGEST_NAME
from tournaments.joining import join_tournaments, may_regroup, regroupable, split_tournament
from tournaments.models import MOST_ROUNDS, Tournament

NEAREST = 25  # How many are offered on either side in time, and again as many namesakes.


def _with_day(tournament: Tournament) -> str:
    return f"{tournament} ({written(tournament.starts_on)})"


class JoinForm(forms.Form):
    other = forms.TypedChoiceField(label=_("The other tournament"), coerce=int)

    def __init__(self, tournament: Tournament, *args: Any) -> None:
        super().__init__(*args)
        others = regroupable().filter(ladder=tournament.ladder)
        others, day = others.exclude(pk=tournament.pk), tournament.starts_on
        near = {
            each
            for some in (others, others.filter(name=tournament.name))
            for side in (
                some.filter(starts_on__lt=day).order_by("-starts_on"),
                some.filter(starts_on__gte=day).order_by("starts_on"),
            )
            for each in side[:NEAREST]
        }
        self.others = {t.pk: t for t in sorted(near, key=lambda t: (abs(t.starts_on - day), t.pk))}
        offer(self.fields["other"], ((pk, _with_day(each)) for pk, each in self.others.items()))


class SplitForm(forms.Form):
    from_day = forms.DateField(label=_("From this day on"), widget=DayInput, required=False)
    from_round = forms.IntegerField(
        label=_("Or from this round on"), min_value=1, max_value=MOST_ROUNDS, required=False
    )
    name = forms.CharField(label=_("Name of the new tournament"), max_length=LONGEST_NAME)


@login_required
@submitted_once
def join_or_split(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = organised_tournament(request, slug)
    join = JoinForm(tournament, request.POST if "join" in request.POST else None)
    split = SplitForm(
        request.POST if "split" in request.POST else None, initial={"name": tournament.name}
    )
    if join.is_valid():
        other = join.others[join.cleaned_data["other"]]
        names = {"one": _with_day(tournament), "other": _with_day(other)}
        with refusals_shown_on(join):
            return show_preview(
                request,
                join_tournaments,
                gettext("Join %(one)s and %(other)s") % names,
                ladders=[tournament.ladder],
                back=request.path,
                tournament=tournament,
                other=other,
            )
    if split.is_valid():
        with refusals_shown_on(split):
            new = split_tournament(tournament, **split.cleaned_data, by=account_of(request))
            messages.success(request, gettext("These games are now a tournament of their own."))
            return redirect(new)
    context = {"tournament": tournament, "join": join, "split": split}
    return render(request, "tournaments/join.html", context | {"may": may_regroup(tournament)})
