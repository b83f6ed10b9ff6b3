"""Players' external ids, added to a finished reply for the key that asked.

No serializer writes them, so they are in no stored reply, and in nothing that others are sent.
"""

from collections.abc import Iterator
from typing import Any

from ladder.external_ids import external_ids_for
from laureate.api.callers import Caller
from laureate.api.fields import Values
from laureate.api.retries import Mention
from players.models import Player


def with_external_ids(reply: Any, key: Caller) -> Any:
    players = list(_players_in(reply)) if key else []
    if key and players:
        known = external_ids_for(key, {player["id"] for player in players})
        for player in players:
            if texts := known.get(player["id"]):
                player["external_id"], *merged = texts
                if merged:
                    player["merged_external_ids"] = merged
    return reply


def _players_in(value: Any) -> Iterator[Values]:
    if isinstance(value, dict):
        slug = value.get("slug")
        if isinstance(slug, Mention) and slug.source[0] == Player._meta.label:
            yield value
        value = value.values()
    for item in value or ():
        if isinstance(item, dict | list):
            yield from _players_in(item)
