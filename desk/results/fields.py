"""The numbers, times and choices on a game’s form."""

from collections.abc import Iterable
from datetime import date, datetime, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class NumberField(forms.FloatField):
    """Shows 431 where the record holds 431.0."""

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class ClockInput(forms.TimeInput):
    input_type = "time"


class MomentInput(forms.MultiWidget):
    def __init__(self) -> None:
        day = DayInput({"aria-label": _("Date")})
        clock = ClockInput({"aria-label": _("Time")}, format="%H:%M")
        super().__init__({"day": day, "time": clock})

    def use_required_attribute(self, initial: Any) -> bool:
        return False  # Either part is enough.

    def decompress(self, value: datetime | None) -> list[date | time | None]:
        local = value and timezone.localtime(value)
        return [local.date(), local.time()] if local else [None, None]


class MomentField(forms.MultiValueField):
    """A date alone is the start of that day, and a time alone is today's."""

    widget = MomentInput

    def __init__(self, **kwargs: Any) -> None:
        parts = [forms.DateField(required=False), forms.TimeField(required=False)]
        super().__init__(parts, require_all_fields=False, required=False, **kwargs)

    def compress(self, data_list: list[Any]) -> datetime | None:
        if not data_list:
            return None
        day, clock = data_list
        return on_day(day or timezone.localdate(), clock)


def offer(field: forms.Field, choices: Iterable[tuple[Any, Any]]) -> None:
    assert isinstance(field, forms.ChoiceField)
    field.choices = list(choices)


def translated(labels: dict[str, str]) -> list[tuple[str, str]]:
    """A system's outcomes, roles or fates as choices."""
    return [(value, gettext(label)) for value, label in labels.items()]


def on_day(day: date, clock: time | None = None) -> datetime:
    return datetime.combine(day, clock or time.min, timezone.get_current_timezone())


def unless_untouched(typed: datetime | None, stored: datetime | None) -> datetime | None:
    """A form shows whole minutes, but seconds order games: an untouched time keeps its own."""
    if typed and stored:
        shown = timezone.localtime(stored).replace(second=0, microsecond=0)
        if typed == shown:
            return stored
    return typed
