"""Reading the ids that other programs know players by. They are private, so all ask who reads."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from core.prepared import prepared
from ladder.access import Visitor, changeable_players, may_change_player, organised_by
from ladder.models import ExternalId, Ladder
from players.models import Player


def external_ids_for(visitor: Visitor, player_ids: Collection[int]) -> dict[int, list[str]]:
    """The ids of those among these players who have any, and whom the visitor may change."""
    found = defaultdict(list)
    for player_id, text in _ids_of.rows(list(player_ids)):
        found[player_id].append(text)
    return {pk: found[pk] for pk in changeable_players(visitor, list(found))} if found else {}


def player_with_external_id(visitor: Visitor, text: str) -> Player | None:
    """None too if the visitor is not to know whose it is."""
    player = _holder.first(text)
    is_allowed = player and (may_change_player(visitor, player) or _could_have_given(visitor, text))
    return player if is_allowed else None


def _could_have_given(visitor: Visitor, text: str) -> bool:
    """A game's server, under any of its keys, keeps a player who joins another ladder too."""
    giver = ExternalId.objects.filter(text=text, is_current=True).values("given_by")
    ladders = Ladder.objects.filter(api_keys__in=giver)
    return ladders.exists() and not ladders.exclude(pk__in=organised_by(visitor)).exists()


@prepared
def _ids_of(player_ids: list[int]) -> QuerySet[ExternalId, Any]:
    current = ExternalId.objects.filter(player__in=player_ids, is_current=True)
    return current.values_list("player", "text")


@prepared
def _holder(text: str) -> QuerySet[Player]:
    return Player.objects.filter(external_ids__text=text, external_ids__is_current=True)
