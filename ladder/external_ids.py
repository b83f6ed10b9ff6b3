"""Reading the ids that other programs know players by. They are private, so all ask who reads."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from core.prepared import prepared
from ladder.access import Visitor, changeable_players, may_change_player, organised_ids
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
    is_allowed = player and (_could_have_given(visitor, text) or may_change_player(visitor, player))
    return player if is_allowed else None


def _could_have_given(visitor: Visitor, text: str) -> bool:
    """A game's server, under any of its keys, keeps a player who joins another ladder too."""
    ladders = {pk for (pk,) in _ladders_of_giver.rows(text)}
    return bool(ladders) and ladders.issubset(organised_ids(visitor))


@prepared
def _ladders_of_giver(text: str) -> QuerySet[Ladder, Any]:
    giver = ExternalId.objects.filter(text=text, is_current=True).values("given_by")
    return Ladder.objects.filter(api_keys__in=giver).values_list("pk")


@prepared
def _ids_of(player_ids: list[int]) -> QuerySet[ExternalId, Any]:
    current = ExternalId.objects.filter(player__in=player_ids, is_current=True)
    return current.values_list("player", "text")


@prepared
def _holder(text: str) -> QuerySet[Player]:
    return Player.objects.filter(external_ids__text=text, external_ids__is_current=True)
