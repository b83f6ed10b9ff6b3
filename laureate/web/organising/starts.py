"""Starting ratings, for players who bring a rating from elsewhere."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy as _
from django.views.decorators.http import require_POST

from core.refusals import Refusal
from ladder.actions.naming import name_for
from ladder.actions.starting_ratings import MOST_EARLIER_GAMES, apply_starts
from ladder.models import Actor, Ladder, StartingRating
from laureate.web.access import account_of, organised_ladder
from laureate.web.form_rows import FormWithRows, label_by_number
from laureate.web.forms import NumberField, refusals_shown_on
from laureate.web.pickers import PlayerField
from laureate.web.previews import show_preview

ROWS = 6
STARTS_PER_PAGE = 50


class StartForm(forms.Form):
    player = PlayerField(label=_("Player"), may_create=True)
    rating = NumberField(label=_("Rating"))
    deviation = NumberField(label=_("Deviation"), required=False)
    games = forms.IntegerField(
        label=_("Earlier games"), min_value=0, max_value=MOST_EARLIER_GAMES, required=False
    )

    def __init__(self, ladder: Ladder, data: Any, number: int) -> None:
        super().__init__(
            data, prefix=f"start{number}", empty_permitted=True, use_required_attribute=False
        )
        if not ladder.formula.has_deviation:
            del self.fields["deviation"]
        label_by_number(self, number)
        for field in self.fields.values():
            field.widget.attrs["placeholder"] = field.label

    def start(self, by: Actor) -> dict[str, Any]:
        data = self.cleaned_data
        values = {name: data[name] for name in self.fields if data[name] is not None}
        return {"player_id": name_for(values.pop("player"), by=by).player_id} | values


class StartsForm(FormWithRows):
    rows: list[StartForm]

    def __init__(self, ladder: Ladder, data: Any = None) -> None:
        super().__init__(data)
        self.rows = [StartForm(ladder, data, number) for number in range(1, ROWS + 1)]

    def starts(self, by: Actor) -> list[dict[str, Any]]:
        """Makes any new players."""
        starts = [row.start(by) for row in self.rows if row.has_changed()]
        if not starts:
            raise Refusal(gettext("Give a player and their rating."))
        if len({start["player_id"] for start in starts}) < len(starts):
            raise Refusal(gettext("One player is in two rows."))
        return starts


@login_required
def starting_ratings(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = StartsForm(ladder, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            title = gettext("Set starting ratings")
            return _propose(
                request, ladder, title, starts=form.starts(account_of(request)), remove=[]
            )
    starts = ladder.starts.select_related("player").order_by("player__key")
    page = Paginator(starts, STARTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"ladder": ladder, "form": form, "page": page}
    return render(request, "organising/starts.html", context)


@login_required
@require_POST
def remove_starting_rating(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    start = get_object_or_404(StartingRating, ladder=ladder, pk=pk)
    try:
        title = gettext("Remove a starting rating")
        return _propose(request, ladder, title, starts=[], remove=[start.player_id])
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("starting_ratings", slug)


def _propose(request: HttpRequest, ladder: Ladder, title: str, **values: Any) -> HttpResponse:
    back = reverse("starting_ratings", args=[ladder.slug])
    return show_preview(
        request, apply_starts, title, ladders=[ladder], back=back, ladder=ladder.pk, **values
    )
