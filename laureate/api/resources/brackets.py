from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from ladder.models import ApiKey
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing
from laureate.api.fields import Output, Values
from laureate.api.finding import own_tournament, tournament_at
from laureate.api.resources.replies import PlayerSerializer
from laureate.api.resources.rounds import SeedingSerializer, draw_as_told
from tournaments.brackets.charts import Chart
from tournaments.brackets.layouts import Part
from tournaments.rounds import Schedule


class SeedSerializer(Output):
    seed = serializers.IntegerField()
    player = PlayerSerializer(help_text="Or a fixed team's captain.")
    rating = serializers.FloatField()
    win_chance = serializers.FloatField(source="chance", help_text="To win the event, from 0 to 1.")
    is_withdrawn = serializers.BooleanField()


class SlotSerializer(Output):
    player = PlayerSerializer(source="contender.player", allow_null=True)
    label = serializers.CharField(help_text="Without a player: such as “Winner of board 3”.")  # type: ignore[assignment]
    rating = serializers.FloatField(allow_null=True, help_text="Going into the match.")
    score = serializers.FloatField(allow_null=True)
    has_won = serializers.BooleanField()


class BracketMatchSerializer(Output):
    board = serializers.IntegerField(source="match.number")
    game = serializers.IntegerField(source="match.game", allow_null=True)
    is_decided = serializers.BooleanField(source="match.is_decided")
    is_walkover = serializers.BooleanField(source="match.is_walkover")
    sides = SlotSerializer(source="slots", many=True)


class BracketRoundSerializer(Output):
    round = serializers.IntegerField(source="plan.number")
    name = serializers.CharField()
    part = serializers.ChoiceField(list(map(str, Part)), source="plan.part")
    length = serializers.IntegerField(allow_null=True)
    matches = BracketMatchSerializer(many=True)


class BracketSerializer(Output):
    champion = PlayerSerializer(source="champion.player", allow_null=True)
    seeds = SeedSerializer(many=True)
    rounds = BracketRoundSerializer(source="columns", many=True)


def _chart(slug: str) -> Chart:
    if not (chart := Chart.of(Schedule(tournament_at(slug)))):
        raise Missing(_("No bracket has been drawn for this tournament."))
    return chart


class Brackets(Endpoint):
    @reads("get_bracket", BracketSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Chart:
        """Get a knockout's bracket, with each player's chance to win it."""
        return _chart(slug)

    @writes("draw_bracket", BracketSerializer, SeedingSerializer)
    def put(self, key: ApiKey, values: Values, slug: str) -> Chart:
        """Draw a bracket, or draw it again.

        No game is deleted. One counts for as long as its players meet in its round.
        """
        draw_as_told(key, own_tournament(key, slug), values)
        return _chart(slug)
