"""A page on which a few choices give a proposal, which is checked and then saved."""

import json
import zlib
from typing import Any

from django import forms
from django.http import QueryDict

from laureate.web.editing import EditingForm

PROPOSE = "propose"  # The name of the button that asks for a new proposal.


class ProposalForm(EditingForm):
    """Shares a `<form>` with its `choices`, and never saves a proposal made for other choices."""

    basis = forms.CharField(widget=forms.HiddenInput, required=False)
    kept: tuple[str, ...] = ()  # Fields whose typing outlasts a new proposal.

    def __init__(self, data: QueryDict | None, choices: forms.Form, **kwargs: Any) -> None:
        is_usable = choices.is_valid()
        basis = str(zlib.crc32(json.dumps(choices.cleaned_data, sort_keys=True).encode()))
        is_saving = data is not None and PROPOSE not in data
        is_current = data is not None and is_usable and data.get("basis") == basis
        super().__init__(data if is_saving and is_current else None, **kwargs)
        self.typed, self.is_held_back = data, is_saving and not is_current
        self.fields["basis"].initial = basis

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if self.typed and field_name in self.kept:
            typed = field.widget.value_from_datadict(self.typed, self.files, field_name)
            if typed is not None:
                return typed
        return super().get_initial_for_field(field, field_name)
