"""How one ladder's ratings work, from its own settings, with a calculator."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _

from core.words import figure
from ladder.actions.naming import seat_for
from ladder.kinds.checks import HIGHEST_K
from ladder.kinds.drafts import MOST_SEATS, GameDraft
from ladder.models import Ladder
from ladder.ratings.receipts import forecast
from laureate.web.forms import NumberField, refusals_shown_on
from laureate.web.pages.reading import reading
from laureate.web.pickers import PlayerField, pick_on
from laureate.web.results.matches import LengthField


class Calculator(forms.Form):
    """A picker for each seat of each team. Teams that can grow always end in an empty one."""

    def __init__(self, ladder: Ladder, data: QueryDict) -> None:
        super().__init__(data or None, use_required_attribute=False)
        self.ladder, self.teams = ladder, ladder.kind.teams
        self.seats: list[list[str]] = []
        for number, team in enumerate(self.teams, 1):
            filled = [n for n in range(1, MOST_SEATS // 4) if data.get(f"p{number}_{n}")]
            size = 1 if ladder.kind.two_player else max([team.usual_size, *(n + 1 for n in filled)])
            self.seats.append([f"p{number}_{n}" for n in range(1, size + 1)])
            for n, name in enumerate(self.seats[-1], 1):
                label = _(team.label) if size == 1 else f"{_(team.label)} {n}"
                self.fields[name] = PlayerField(label=label, required=size == 1)
        pick_on(ladder, self)
        if ladder.settings.get("first_win_rate", 0.5) != 0.5:
            sides = [_(team.label) for team in self.teams]
            if ladder.kind.has_places:
                sides = [str(self.fields[name].label) for name in self.seats[0][:2]]
            choices = list(enumerate([_("Not known"), *sides]))
            self.fields["first"] = forms.TypedChoiceField(
                label=_("Moves first"), choices=choices, coerce=int, required=False
            )
        if "length" in ladder.kind.fields and ladder.kind.fields["length"].is_rated:
            self.fields["length"] = LengthField(ladder.kind)
            self.initial["length"] = ladder.kind.usual_length
        self.fields["k"] = NumberField(
            label=_("K"), min_value=0, max_value=HIGHEST_K, required=False, initial=1
        )

    def draft(self) -> GameDraft:
        chosen = self.cleaned_data
        seats = [
            seat_for(chosen[name], **team.seat)
            for team, names in zip(self.teams, self.seats, strict=True)
            for name in names
            if chosen[name]
        ]
        first, length = chosen.get("first") or 0, chosen.get("length")
        return GameDraft(timezone.now(), seats, first=first, length=length, k=chosen["k"])


def _calculate(form: Calculator) -> dict[str, Any]:
    ladder, forecasts = form.ladder, forecast(form.ladder, draft := form.draft())
    _description, game, receipt = forecasts[0]
    before = dict(zip((seat.player_id for seat in game.seats), receipt.before, strict=True))
    results = []
    for description, game, outcome in forecasts:
        after = dict(zip((seat.player_id for seat in game.seats), outcome.after, strict=True))
        changes = [
            ladder.show_change(before[seat.player_id], after[seat.player_id])
            for seat in draft.seats
        ]
        results.append((description, changes))
    return {
        "odds": list(zip(receipt.columns, receipt.chances, strict=False)),
        "above": list(zip(receipt.columns, receipt.chances_above, strict=False)),
        "seats": [(seat.label, before[seat.player_id]) for seat in draft.seats],
        "results": results,
    }


@reading
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    form = Calculator(ladder, request.GET)
    shown = {name: _plain(value) for name, value in ladder.settings.items()}
    context = {
        "ladder": ladder,
        "rules_template": f"pages/rules/{ladder.formula.key}.html",
        "s": shown,
        "settings": [
            (_(setting.label), shown[name], ladder.settings[name] != ladder.rules.settings[name])
            for name, setting in ladder.rules.declared.items()
        ],
        "form": form,
    }
    if form.is_valid():
        with refusals_shown_on(form):
            context |= _calculate(form)
    return render(request, "pages/rules.html", context)


def _plain(value: object) -> object:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return figure(value, ".6g") if isinstance(value, float) else value
