"""The numbers, times and choices on a game’s form."""

import re
from datetime import date, datetime, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from ladder.kinds.fields import PICK, Field
from ladder.kinds.two_sides import SCORE
from laureate.web.forms import DayInput, NumberField


class MomentInput(forms.MultiWidget):
    def __init__(self) -> None:
        day = DayInput({"aria-label": _("Date")})
        clock = forms.TimeInput({"type": "time", "aria-label": _("Time")}, format="%H:%M")
        super().__init__({"day": day, "time": clock})

    def use_required_attribute(self, initial: Any) -> bool:
        return False  # Either part is enough.

    def decompress(self, value: datetime | None) -> list[date | time | None]:
        local = value and timezone.localtime(value)
        return [local.date(), local.time()] if local else [None, None]


class MomentField(forms.MultiValueField):
    """A date alone is the start of that day, and a time alone is today's."""

    widget = MomentInput

    def __init__(self, *, required: bool = False, **kwargs: Any) -> None:
        parts = [forms.DateField(required=False), forms.TimeField(required=False)]
        super().__init__(parts, require_all_fields=False, required=required, **kwargs)

    def compress(self, data_list: list[Any]) -> datetime | None:
        if not data_list:
            return None
        day, clock = data_list
        return on_day(day or timezone.localdate(), clock)


class ScoreField(NumberField):
    """Takes a ½, too."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off", "data-score": True})

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str):
            value = re.sub(r" ?½$|^1/2$", ".5", value.strip())
        return super().to_python(value)


def translated(labels: dict[Any, str]) -> list[tuple[Any, StrOrPromise]]:
    return [(value, _(label)) for value, label in labels.items()]


def form_field(field: Field, **options: Any) -> forms.Field:
    """The input for one of a kind's fields. Its limits are for the kind to check."""
    options = {"label": _(field.label), "required": False, **options}
    if field == SCORE:
        return ScoreField(**options)
    if field is PICK:
        attrs = {"list": "picks", "autocomplete": "off", "data-pick": True}
        return forms.CharField(widget=forms.TextInput(attrs), **options)
    if field.choices:
        choices = translated(field.choices)
        return forms.TypedChoiceField(
            choices=choices, coerce=field.type, empty_value=field.blank, **options
        )
    inputs: dict[type, type[forms.Field]] = {
        bool: forms.BooleanField,
        int: forms.IntegerField,
        float: NumberField,
        datetime: MomentField,
    }
    return inputs.get(field.type, forms.CharField)(**options)


def on_day(day: date, clock: time | None = None) -> datetime:
    return datetime.combine(day, clock or time.min, timezone.get_current_timezone())


def unless_untouched(typed: datetime | None, stored: datetime | None) -> datetime | None:
    """A form shows whole minutes, but seconds order games: an untouched time keeps its own."""
    if typed and stored:
        shown = timezone.localtime(stored).replace(second=0, microsecond=0)
        if typed == shown:
            return stored
    return typed
