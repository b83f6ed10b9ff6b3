"""How every other resource shows a player, and a player's standing."""

from rest_framework import serializers

from laureate.api.fields import Moment, Output, ResultField
from laureate.api.mentions import MentionField


class PlayerSerializer(Output):
    id = serializers.IntegerField()
    slug = MentionField("slug")
    name = MentionField(help_text="With the qualifier, if any: `Anna (Oslo)`.")
    is_ai = serializers.BooleanField()


class StandingSerializer(Output):
    rank = serializers.IntegerField(allow_null=True, help_text="Null if provisional or idle.")
    player = PlayerSerializer()
    rating = serializers.FloatField()
    deviation = serializers.FloatField(allow_null=True, help_text="Aged to the present.")
    volatility = serializers.FloatField(allow_null=True)
    tier = serializers.CharField(source="tier.name", allow_null=True)
    peak = serializers.FloatField(allow_null=True)
    games = serializers.IntegerField(help_text="Rated games.")
    played = serializers.IntegerField(help_text="Games, rated or not.")
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    form = serializers.ListField(child=ResultField(), help_text="The last results, oldest first.")
    places_gained = serializers.IntegerField(allow_null=True, help_text="Over 30 days.")
    last_rated_at = Moment(source="rated_at", allow_null=True)
    is_provisional = serializers.BooleanField()
    is_idle = serializers.BooleanField()
