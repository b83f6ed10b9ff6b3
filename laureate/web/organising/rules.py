"""A ladder's settings and tiers."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy

from core.once import submitted_once
from ladder.actions.settings import change_settings
from ladder.models import Ladder
from ladder.settings import LONGEST_TIER_NAME, MOST_TIERS, Setting, Settings
from laureate.web.access import account_of, organised_ladder
from laureate.web.form_rows import FormWithRows, label_by_number
from laureate.web.forms import NumberField, refusals_shown_on
from laureate.web.previews import show_preview

SPARE_TIERS = 4


class SettingsForm(forms.Form):
    """A field for each of the ladder's settings."""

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
    limits = {"lowest": setting.lowest, "highest": setting.highest, "preset": preset[setting.name]}
    return (forms.IntegerField if setting.type is int else NumberField)(
        help_text=gettext("From %(lowest)g to %(highest)g. The preset has %(preset)g.") % limits,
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


class TiersForm(FormWithRows):
    """Rows without a name are no tiers."""

    def __init__(self, ladder: Ladder, data: Any = None) -> None:
        super().__init__(data)
        stored = dict(enumerate(tier._asdict() for tier in ladder.tiers))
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
        rows = (row.cleaned_data for row in self.rows)
        return [[row["name"], row["floor"]] for row in rows if row["name"]]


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
