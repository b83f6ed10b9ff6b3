"""What a ladder's ratings rest on besides games: its settings, tiers and starting ratings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy, gettext_lazy as _
from django.views.decorators.http import require_POST

from core.once import submitted_once
from core.refusals import Refusal
from core.words import figure
from ladder.actions.naming import NewName
from ladder.actions.settings import change_settings
from ladder.actions.starting_ratings import MOST_EARLIER_GAMES, apply_starts
from ladder.models import Ladder, StartingRating
from ladder.settings import LONGEST_TIER_NAME, MOST_TIERS, Setting, Settings
from laureate.web.access import account_of, organised_ladder
from laureate.web.editing import EditingForm
from laureate.web.forms import (
    FormWithRows,
    NumberField,
    label_by_number,
    refusals_as_messages,
    refusals_shown_on,
    show_labels_inside,
)
from laureate.web.jobs import show_preview
from laureate.web.pages.reading import page_of
from laureate.web.pickers import PlayerField, pick_on

SPARE_TIERS = 4
START_ROWS = 6
STARTS_PER_PAGE = 50


class SettingsForm(forms.Form):
    """A field for each of the ladder's settings.

    It needs no `EditingForm`: the preview shows what it replaces, and applies only over that.
    """

    def __init__(self, ladder: Ladder, data: Any = None) -> None:
        super().__init__(data, initial=ladder.settings)
        self.settings = ladder.rules.declared.values()
        for setting in self.settings:
            self.fields[setting.name] = _field_for(setting, ladder.rules.settings)

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (title, [self[each.name] for each in self.settings if each.moves_ratings == moving])
            for moving, title in [
                (True, gettext("How games are rated")),
                (False, gettext("Settings that move no rating")),
            ]
        ]

    def changes(self) -> Settings:
        """Only what this organiser changed, so that another's changes since then stay."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


def _field_for(setting: Setting, preset: Settings) -> forms.Field:
    shared: dict[str, Any] = {"label": gettext(setting.label), "show_hidden_initial": True}
    if setting.type is bool:
        return forms.BooleanField(required=False, **shared)
    limits = {
        "lowest": figure(setting.lowest),
        "highest": figure(setting.highest),
        "preset": figure(preset[setting.name]),
    }
    return (forms.IntegerField if setting.type is int else NumberField)(
        help_text=gettext("From %(lowest)s to %(highest)s. The preset has %(preset)s.") % limits,
        **shared,
    )


@login_required
def ladder_settings(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = SettingsForm(ladder, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return show_preview(
                request,
                change_settings,
                _summary(form),
                ladders=[ladder],
                back=request.path,
                ladder=ladder.pk,
                settings=form.changes(),
            )
    return render(request, "organising/settings.html", {"ladder": ladder, "form": form})


def _summary(form: SettingsForm) -> str:
    match list(form.changes().items()):
        case [(name, value)] if not isinstance(value, bool):
            setting = {"setting": form[name].label, "value": form[name].data[:20]}
            return gettext("Set “%(setting)s” to %(value)s") % setting
        case _:
            return gettext("Change the ladder’s settings")


class TierForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Tier"), max_length=LONGEST_TIER_NAME, required=False)
    floor = NumberField(label=gettext_lazy("From rating"), required=False)

    def clean(self) -> None:
        name, floor = self.cleaned_data.get("name"), self.cleaned_data.get("floor", 0)
        if name and floor is None:
            self.add_error("floor", gettext("Give the tier’s lowest rating."))


class TiersForm(EditingForm, FormWithRows):
    """Rows without a name are no tiers."""

    def __init__(self, ladder: Ladder, data: Any = None) -> None:
        super().__init__(data, initial={"tiers": ladder.tiers})
        stored = dict(enumerate({"name": tier.label, "floor": tier.floor} for tier in ladder.tiers))
        self.rows = [
            TierForm(data, prefix=f"tier{index + 1}", initial=stored.get(index))
            for index in range(MOST_TIERS)
        ]
        for number, row in enumerate(self.rows, 1):
            label_by_number(row, number)
        # The rest of the rows are folded away, unless they have been typed in.
        used = [index for index, row in enumerate(self.rows, 1) if row["name"].value()]
        shown = max(used, default=0) + SPARE_TIERS
        self.shown, self.folded = self.rows[:shown], self.rows[shown:]

    def tiers(self) -> list[list[Any]]:
        """A usual name stays one, in whichever language it was shown."""
        stored = {tier.label: tier.name for tier in self.initial["tiers"]}
        rows = (row.cleaned_data for row in self.rows if row.cleaned_data["name"])
        return [[stored.get(row["name"], row["name"]), row["floor"]] for row in rows]


@login_required
@submitted_once
def ladder_tiers(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = TiersForm(ladder, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            change_settings(ladder, {"tiers": form.tiers()}, by=account_of(request))
            messages.success(request, gettext("The tiers are saved."))
            return redirect("desk_ladder", slug)
    return render(request, "organising/tiers.html", {"ladder": ladder, "form": form})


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
        pick_on(ladder, self)
        label_by_number(self, number)
        show_labels_inside(self)

    def start(self) -> dict[str, Any]:
        data = self.cleaned_data
        values = {name: data[name] for name in self.fields if data[name] is not None}
        who = values.pop("player")
        return values | (
            {"name": who} if isinstance(who, NewName) else {"player_id": who.player_id}
        )


class StartsForm(FormWithRows):
    rows: list[StartForm]

    def __init__(self, ladder: Ladder, data: Any = None) -> None:
        super().__init__(data)
        self.rows = [StartForm(ladder, data, number) for number in range(1, START_ROWS + 1)]

    def starts(self) -> list[dict[str, Any]]:
        starts = [row.start() for row in self.rows if row.has_changed()]
        if not starts:
            raise Refusal(gettext("Give a player and their rating."))
        return starts


@login_required
def starting_ratings(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = StartsForm(ladder, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            title, given = gettext("Set starting ratings"), form.starts()
            return _propose(request, ladder, title, starts=given, remove=[])
    starts = ladder.starts.select_related("player").order_by("player__sort_key")
    page = page_of(request, starts, STARTS_PER_PAGE)
    context = {"ladder": ladder, "form": form, "page": page}
    return render(request, "organising/starts.html", context)


@login_required
@require_POST
def remove_starting_rating(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    start = get_object_or_404(StartingRating, ladder=ladder, pk=pk)
    with refusals_as_messages(request):
        title = gettext("Remove a starting rating")
        return _propose(request, ladder, title, starts=[], remove=[start.player_id])
    return redirect("starting_ratings", slug)


def _propose(request: HttpRequest, ladder: Ladder, title: str, **values: Any) -> HttpResponse:
    back = reverse("starting_ratings", args=[ladder.slug])
    return show_preview(
        request, apply_starts, title, ladders=[ladder], back=back, ladder=ladder.pk, **values
    )
