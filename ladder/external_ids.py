"""Reading the ids that other programs know players by. They are private, so all ask who reads."""

from collections import defaultdict
from collections.abc import Collection

from ladder.access import Visitor, changeable_players, may_change_player, organised_by
from ladder.models import ApiKey, ExternalId, Ladder
from players.models import Player


def external_ids_for(visitor: Visitor, player_ids: Collection[int]) -> dict[int, list[str]]:
    """The ids of those among these players who have any, and whom the visitor may change."""
    found = defaultdict(list)
    current = ExternalId.objects.filter(player__in=player_ids, is_current=True)
    for player_id, text in current.values_list("player", "text"):
        found[player_id].append(text)
    return {pk: found[pk] for pk in changeable_players(visitor, list(found))} if found else {}


def player_with_external_id(visitor: Visitor, text: str) -> Player | None:
    """None too if the visitor is not to know whose it is."""
    current = ExternalId.objects.filter(text=text, is_current=True).select_related("player")
    for found in current.order_by():
        if _could_have_given(visitor, found) or may_change_player(visitor, found.player):
            return found.player
    return None


def _could_have_given(visitor: Visitor, external_id: ExternalId) -> bool:
    """A game's server, under any of its keys, keeps a player who joins another ladder too."""
    if external_id.given_by_id is None:
        return False
    if isinstance(visitor, ApiKey) and visitor.pk == external_id.given_by_id:
        return True
    givers = Ladder.objects.filter(api_keys=external_id.given_by_id)
    return givers.exists() and not givers.exclude(pk__in=organised_by(visitor)).exists()
