"""`Idempotency-Key`: a write that is sent again is answered again, and not done again."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from typing import Any, Self

from django.apps import apps
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _, ngettext
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Conflict, Refusal
from ladder.models import ApiKey
from laureate.api.models import StoredReply

HEADER = "Idempotency-Key"
LONGEST_KEY = 255
KEPT_FOR = timedelta(days=7)
MARKER = "$mention"


def once(request: Request, api_key: ApiKey, write: Callable[[], Any]) -> tuple[Any, bool]:
    """The reply, and whether it is a stored one. A refused write stores nothing.

    Call this within `write_lock`: simultaneous retries then wait their turn, and find the reply.
    """
    key = request.headers.get(HEADER)
    if not key:
        return write(), False
    if len(key) > LONGEST_KEY:
        raise Refusal(
            ngettext(
                "This can have at most %d character.",
                "This can have at most %d characters.",
                LONGEST_KEY,
            )
            % LONGEST_KEY,
            HEADER,
        )

    StoredReply.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()
    identity = {"api_key": api_key, "idempotency_key": _digest(key)}
    asked = _digest([request.method, request.get_full_path(), request.data])
    if stored := StoredReply.objects.filter(**identity).first():
        if stored.request != asked:
            raise Conflict(_("This key has already been used for a different request."), HEADER)
        return with_names(stored.body), True
    reply = write()
    StoredReply.objects.create(**identity, request=asked, body=without_names(reply))
    return reply, False


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


class Mention(str):
    """A name in a reply. It knows its row, so a stored reply can hold the id in its place."""

    source: tuple[str, int, str]

    @classmethod
    def of(cls, row: Model, attribute: str) -> Self:
        mention = cls(getattr(row, attribute) if attribute else row)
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
        return Mention.of(row, attribute) if (row := rows[label].get(pk)) else ""

    json.loads(stored, object_hook=note)
    rows = {label: apps.get_model(label).objects.in_bulk(ids) for label, ids in wanted.items()}
    return json.loads(stored, object_hook=fill)
