from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from players.refusals import Refusal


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
        visible = {field.name for field in form.visible_fields()}
        form.add_error(refusal.field if refusal.field in visible else None, refusal.message)


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """For buttons, which have no form to show a refusal on."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, refusal.message)
