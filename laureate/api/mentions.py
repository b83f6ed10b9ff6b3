"""Names in replies. Each knows its row, so that a stored reply can hold the id in its place."""

import json
from collections import defaultdict
from typing import Any, Self

from django.apps import apps
from django.db.models import Model
from rest_framework import serializers

MARKER = "$mention"


def _text(row: Model | None, attribute: str) -> str:
    return str(getattr(row, attribute) if attribute else row) if row else ""


class Mention(str):
    source: tuple[str, int, str]

    @classmethod
    def of(cls, row: Model, attribute: str) -> Self:
        mention = cls(_text(row, attribute))
        mention.source = (row._meta.label, row.pk, attribute)
        return mention


class MentionField(serializers.CharField):
    """Shows one attribute of a player or a name, or without one the row's own label.

    Every name or slug of a player in the reply to a write has to go through this field.
    """

    def __init__(self, attribute: str = "", *, source: str = "*", **options: Any) -> None:
        super().__init__(source=source, **options)
        self.attribute = attribute

    def to_representation(self, value: Any) -> str:
        return Mention.of(value, self.attribute)


def without_names(reply: Any) -> str:
    def blanked(value: Any) -> Any:
        match value:
            case Mention():
                return {MARKER: value.source}
            case dict():
                return {key: blanked(item) for key, item in value.items()}
            case list():
                return [blanked(item) for item in value]
        return value

    return json.dumps(blanked(reply))


def with_names(stored: str) -> Any:
    """The reply again, with the names that its players have now."""
    wanted = defaultdict(set)

    def note(value: dict[str, Any]) -> None:
        if MARKER in value:
            label, pk, _attribute = value[MARKER]
            wanted[label].add(pk)

    def fill(value: dict[str, Any]) -> Any:
        if MARKER not in value:
            return value
        label, pk, attribute = value[MARKER]
        return _text(rows[label].get(pk), attribute)

    json.loads(stored, object_hook=note)
    rows = {label: apps.get_model(label).objects.in_bulk(ids) for label, ids in wanted.items()}
    return json.loads(stored, object_hook=fill)
