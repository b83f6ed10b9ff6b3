"""The inputs for a match's length and its sets, on every form that takes a result."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.refusals import Refusal
from ladder.kinds.base import Kind
from ladder.kinds.matches import LENGTH, SETS, length_of_best_of, read_sets, written_sets

FIRST_TO, BEST_OF = "first_to", "best_of"
WAYS = {FIRST_TO: _("First to"), BEST_OF: _("Best of")}


class LengthInput(forms.MultiWidget):
    template_name = "results/length_input.html"

    def __init__(self, kind: Kind) -> None:
        self.rules = kind.match_rules
        way = forms.Select({"aria-label": _("First to, or best of")}, WAYS.items())
        # The style sheet tells by the placeholder whether a length is typed.
        number = forms.NumberInput({"aria-label": _("Games or points"), "placeholder": " "})
        super().__init__({"way": way, "": number})

    def decompress(self, value: int | None) -> list[Any]:
        games = value and self.rules.best_of(value)
        return [BEST_OF, games] if games else [FIRST_TO, value]


class LengthField(forms.MultiValueField):
    def __init__(self, kind: Kind) -> None:
        parts = [forms.ChoiceField(choices=WAYS), forms.IntegerField()]
        super().__init__(
            parts,
            widget=LengthInput(kind),
            label=_(LENGTH.label),
            required=False,
            help_text=_("Leave empty for a single game."),
        )

    def compress(self, data_list: list[Any]) -> int | None:
        way, number = data_list or (FIRST_TO, None)
        try:
            return length_of_best_of(number) if way == BEST_OF and number is not None else number
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None


class SetsField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"autocomplete": "off"})
        super().__init__(label=_(SETS.label), required=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        try:
            return written_sets(read_sets(super().to_python(value) or ""))
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None


def match_fields(kind: Kind, whose: str) -> dict[str, forms.Field]:
    """`whose` points are typed first in each set."""
    advice = _("Such as 11–7, 9–11, 11–5. First in each: %s.") % whose
    return {"length": LengthField(kind), "sets": SetsField(help_text=advice)}


def hide_draw(field: forms.Field, kind: Kind, chosen: str | None) -> None:
    """A draw that is stored or typed stays in sight. Whether one is taken is for the kind."""
    if not kind.offers_draws and chosen != "draw":
        field.widget.choices = [each for each in field.widget.choices if each[0] != "draw"]
