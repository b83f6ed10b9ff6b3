from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from ladder.models import Ladder
from ladder.ratings.rivalries import Rivalry, rivalry_between, rivals_of
from laureate.api.endpoints import Endpoint, reads
from laureate.api.errors import Missing
from laureate.api.fields import Moment, Output, Query, Text, Values, whole
from laureate.api.finding import ladder_at
from laureate.api.paging import HIGHEST_LIMIT
from laureate.api.resources.people import PlayerSerializer
from players.lookup import player_at


class RivalryQuery(Query):
    ladder = Text("Without it, every ladder counts.", required=False)


class RivalsQuery(RivalryQuery):
    limit = whole(HIGHEST_LIMIT, lowest=1, default=10)


class ScoreSerializer(Output):
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    games = serializers.IntegerField()
    opponent = PlayerSerializer()


class RivalsSerializer(Output):
    results = ScoreSerializer(many=True)


class RivalrySerializer(ScoreSerializer):
    player = PlayerSerializer()
    since = Moment(allow_null=True, help_text="When they first met.")
    streak = serializers.SerializerMethodField(
        help_text="The player's latest wins in a row, or below 0 the opponent's."
    )
    ladder = serializers.CharField(
        source="ladder.slug",
        allow_null=True,
        help_text="The one asked for, or where they met most.",
    )
    win_chance = serializers.FloatField(allow_null=True, help_text="The player's, on that ladder.")

    def get_streak(self, rivalry: Rivalry) -> int:
        holder, length = rivalry.streak
        return length if holder == rivalry.player else -length


def _ladder(query: Values) -> Ladder | None:
    return ladder_at(query["ladder"], "ladder") if "ladder" in query else None


def rivalry_at(slug: str, other: str, query: Values) -> Rivalry:
    player, opponent = player_at(slug), player_at(other)
    if player == opponent:
        raise Missing(_("A rivalry takes two different players."))
    return rivalry_between(player, opponent, _ladder(query))


class OneRivalry(Endpoint):
    @reads("get_rivalry", RivalrySerializer, RivalryQuery)
    def get(self, request: Request, query: Values, slug: str, other: str) -> Rivalry:
        """Get the record between two players, seen from the first.

        It counts every game in which they were on opposite sides, rated or not, except forfeits.
        """
        return rivalry_at(slug, other, query)


class Rivals(Endpoint):
    @reads("list_rivals", RivalsSerializer, RivalsQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List those whom a player has met most often."""
        return {"results": rivals_of(player_at(slug), _ladder(query), query["limit"])}
