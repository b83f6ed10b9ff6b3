from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.db import transaction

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
