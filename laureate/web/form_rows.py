"""Forms with a row of fields for each player or tier."""

from collections.abc import Sequence

from django import forms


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
