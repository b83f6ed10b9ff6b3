"""The matchmaking queue, on a player's behalf."""

from datetime import timedelta

from rest_framework import serializers
from rest_framework.request import Request

from ladder.models import ApiKey
from laureate.api.callers import require_key, require_ladder
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.fields import Body, Moment, NameOrId, Output, Query, Values, whole
from laureate.api.finding import ladder_at, player_at, player_in
from laureate.api.resources.game_requests import create_players_field
from laureate.api.resources.replies import PlayerSerializer
from matchmaking.models import LONGEST_STAY
from matchmaking.queue import (
    Place,
    check_has_queue,
    join_queue,
    join_together,
    leave_queue,
    place_of,
)
from players.models import Player


class JoiningSerializer(Body):
    player = NameOrId()
    friend = NameOrId(required=False, help_text="Joins too, for the same team or table.")
    stay_seconds = whole(
        int(LONGEST_STAY.total_seconds()),
        1,
        required=False,
        help_text="The entry needs no polls for this long. For turn-based games it is a week.",
    )
    create_players = create_players_field()


class LeavingQuery(Query):
    keep_pairing = serializers.BooleanField(
        default=False, help_text="Answer 409 if the player has a live pairing on this ladder."
    )


class QueueEntrySerializer(Output):
    status = serializers.ChoiceField(["waiting", "paired", "awaiting_friend", "absent"])
    opponent = PlayerSerializer(allow_null=True, help_text="On a two-player ladder.")
    player = PlayerSerializer()
    friend = PlayerSerializer(allow_null=True, help_text="Until they are paired.")
    pairing = serializers.IntegerField(allow_null=True, help_text="The id to send the result to.")
    joined_at = Moment(allow_null=True)


def _shown(place: Place, player: Player) -> Values:
    entry, pairing = place
    status = "absent" if not entry else "awaiting_friend" if entry.awaits_friend else "waiting"
    return {
        "status": "paired" if pairing else status,
        "opponent": pairing.opponent_of(player) if pairing and not pairing.is_group else None,
        "player": player,
        "friend": entry.friend if entry and not pairing else None,
        "pairing": pairing.pk if pairing else None,
        "joined_at": entry.joined_at if entry else None,
    }


class Queue(Endpoint):
    @writes("join_queue", QueueEntrySerializer, JoiningSerializer, is_poll=True)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Join the queue, or poll it.

        For live games, an entry lapses after two minutes without a poll, or after `stay_seconds`.
        A pairing is answered until it has a result, and the next request then joins again.
        For turn-based games, each request from a player who is not waiting asks for one more.
        """
        ladder = require_ladder(key, ladder_at(slug))
        check_has_queue(ladder)  # Before a new player is made for it.
        player = player_in(values, key, ladder)
        stay = timedelta(seconds=values.get("stay_seconds", 0))
        if "friend" in values:
            friend = player_in(values, key, ladder, "friend")
            return _shown(join_together(ladder, player, friend, key, stay), player)
        return _shown(join_queue(ladder, player, stay), player)


class QueuePlace(Endpoint):
    @reads("get_queue_entry", QueueEntrySerializer)
    def get(self, request: Request, query: Values, slug: str, player: str) -> Values:
        """See whether a player waits, without joining.

        This takes a key for the ladder. A turn-based pairing leaves its players `absent`.
        """
        key = require_key(request)
        ladder, found = require_ladder(key, ladder_at(slug)), player_at(key, player)
        return _shown(place_of(ladder, found), found)

    @writes("leave_queue", None, query=LeavingQuery)
    def delete(self, key: ApiKey, values: Values, slug: str, player: str) -> None:
        """Leave the queue.

        This never calls off a pairing: `matches/{id}/call-off/` does. Leaving twice does no harm.
        """
        ladder = require_ladder(key, ladder_at(slug))
        leave_queue(ladder, player_at(key, player), unless_paired=values["keep_pairing"])
