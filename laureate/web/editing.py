"""A form that edits something never saves over a change that its user has not seen.

Subclass `EditingForm`, give its `<form>` `autocomplete="off"` and `{% once_token %}`, and put
`@submitted_once` on the view, which keeps other writers out between the check and the write.
Without that attribute, Back would put old typing into a new page, under the new page's version.
"""

import hashlib
import json
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext as _


class EditingForm(forms.Form):
    version = forms.CharField(widget=forms.HiddenInput, required=False)
    page = ""  # The address of the form's page, if it is sent to another.

    def edited(self) -> Any:
        """What saving would replace, as it is stored now."""
        return self.initial

    @property
    def stored_version(self) -> str:
        text = json.dumps(self.edited(), sort_keys=True, default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        given = super().get_initial_for_field(field, field_name)
        return given or self.stored_version if field_name == "version" else given

    @property
    def is_outdated(self) -> bool:
        return "version" in self.fields and self["version"].value() != self.stored_version

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound:
            self.cleaned_data.pop("version", None)
            if self.is_outdated:
                notice = format_html(
                    '{} <a href="{}" target="_blank">{}</a>',
                    _("Nothing is saved, because this has changed since you opened it."),
                    self.page,
                    _("Open it as it is now"),
                )
                self.add_error(None, notice)
