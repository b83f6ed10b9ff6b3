"""The matchmaking queue, on a player's behalf."""

from rest_framework import serializers

from ladder.models import ApiKey
from laureate.api.callers import require_ladder
from laureate.api.endpoints import Endpoint, writes
from laureate.api.fields import Body, Moment, NameOrId, Output, Query, Values
from laureate.api.finding import ladder_at, name_given, player_at
from laureate.api.resources.game_requests import (
    create_players_field,
)
from laureate.api.resources.replies import PlayerSerializer
from matchmaking.matches import check_ladder
from matchmaking.queue import join_queue, leave_queue


class JoiningSerializer(Body):
    player = NameOrId()
    create_players = create_players_field()


class LeavingQuery(Query):
    keep_pairing = serializers.BooleanField(
        default=False, help_text="Answer 409 if the player is paired, and call nothing off."
    )


class QueueEntrySerializer(Output):
    status = serializers.ChoiceField(["waiting", "paired"])
    opponent = PlayerSerializer(allow_null=True)
    player = PlayerSerializer()
    pairing = serializers.IntegerField(allow_null=True, help_text="The id to send the result to.")
    joined_at = Moment()


class Queue(Endpoint):
    @writes("join_queue", QueueEntrySerializer, JoiningSerializer, is_poll=True)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Join the queue, or poll it.

        An entry lapses after two minutes without a poll. A pairing is answered until it has a
        result, and the next request then joins again.
        """
        ladder = require_ladder(key, ladder_at(slug))
        check_ladder(ladder)  # Before a new player is made for it.
        create = values.get("create_players", False)
        player = name_given(values["player"], "player", key, ladder, create=create).player
        entry = join_queue(ladder, player)
        return {
            "status": "paired" if entry.pairing else "waiting",
            "opponent": entry.opponent,
            "player": player,
            "pairing": entry.pairing_id,
            "joined_at": entry.joined_at,
        }


class QueuePlace(Endpoint):
    @writes("leave_queue", None, query=LeavingQuery)
    def delete(self, key: ApiKey, values: Values, slug: str, player: str) -> None:
        """Leave the queue.

        This also calls off the player's pairing, unless `keep_pairing` is set. Leaving twice
        does no harm.
        """
        ladder = require_ladder(key, ladder_at(slug))
        leave_queue(ladder, player_at(key, player), key, keep_pairing=values["keep_pairing"])
