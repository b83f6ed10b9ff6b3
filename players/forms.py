from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest

from players.refusals import Refusal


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
