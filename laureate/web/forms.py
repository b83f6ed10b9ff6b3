"""What the forms share: their look, their refusals, their rows and a few fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.refusals import Refusal
from core.words import localised
from ladder.models.change import LONGEST_REASON

MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?P<sign>[.,])\d{3}")


class LocalTimeField(forms.DateTimeField):
    """Takes the hours in which the clocks change, too. A repeated time means its first coming."""

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except forms.ValidationError as error:
            if error.code != "ambiguous_timezone" or not error.params:
                raise
            return timezone.make_aware(error.params["datetime"])


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Undoes the block if a write refuses, and puts the reason on the form, by its field."""
    try:
        with transaction.atomic():
            yield
    except Refusal as refusal:
        show_refusal(form, refusal)


def show_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    visible = {field.name for field in form.visible_fields()}
    form.add_error(refusal.field if refusal.field in visible else None, refusal.message)


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """For buttons, which have no form to show a refusal on."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, refusal.message)


class FormRenderer(TemplatesSetting):
    """Gives `{{ form }}` and `{{ field.as_field_group }}` the site's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class NumberField(forms.FloatField):
    """Takes a decimal point or comma. It is a text box, as a number box would drop one of them."""

    widget = forms.TextInput({"autocomplete": "off"})

    def prepare_value(self, value: Any) -> Any:
        """Shows 431 where the record holds 431.0."""
        return localised(str(value).removesuffix(".0")) if isinstance(value, float) else value

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str):
            value = "".join(value.replace("−", "-").split())
            found = MAYBE_THOUSANDS.fullmatch(value)
            if found and found["sign"] != localised("."):
                message = _("“%(typed)s” could mean %(whole)s or %(fraction)s. Write one of those.")
                whole, fraction = value.replace(found["sign"], ""), value.replace(",", ".")
                words = {"typed": value, "whole": whole, "fraction": localised(fraction)}
                raise forms.ValidationError(message % words)
            value = value.replace(",", ".")
        return super().to_python(value)


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


def offer(field: forms.Field, choices: Iterable[tuple[Any, Any]]) -> None:
    assert isinstance(field, forms.ChoiceField)
    field.choices = list(choices)


def understood(form: forms.Form) -> dict[str, Any]:
    """What makes sense of an address's query. A mangled part is left out, and is no error."""
    form.is_valid()
    return form.cleaned_data


def show_labels_inside(row: forms.BaseForm) -> None:
    """On a phone a row has no headings above it."""
    for field in row.fields.values():
        if isinstance(field.widget, (forms.TextInput, forms.NumberInput)):
            field.widget.attrs["placeholder"] = field.label


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=LONGEST_REASON,
        required=False,
        help_text=_("Optional. It goes in the change log."),
    )


def label_by_number(row: forms.Form, number: int) -> None:
    """A column's heading names no single field, so each is named for screen readers."""
    for field in row.fields.values():
        if not field.widget.is_hidden:
            field.widget.attrs["aria-label"] = f"{field.label} {number}"


class FormWithRows(forms.Form):
    """Unlike a formset, it has fields of its own, and a place for a write's refusal."""

    rows: Sequence[forms.Form]

    @property
    def media(self) -> forms.Media:
        return self.rows[0].media

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(row.is_valid() for row in self.rows)])
