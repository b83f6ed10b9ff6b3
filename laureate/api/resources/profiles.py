"""How a player is shown by themself: briefly after a write, and in full when asked for."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from desk.honours.lists import Trophies
from desk.profiles import LadderProfile
from ladder.ratings.leaderboards import LeaderboardRow, rows_for
from laureate.api.fields import Moment, Output, Values
from laureate.api.resources.careers import (
    PartnershipSerializer,
    PlacesSerializer,
    RecordSerializer,
    ScoreSerializer,
    TallySerializer,
    shown_places,
    shown_records,
)
from laureate.api.resources.honours import HonourSerializer
from laureate.api.resources.replies import PlayerSerializer, SeasonSerializer, StandingSerializer
from laureate.api.retries import MentionField
from players.models import Name, Player


class NameSerializer(Output):
    id = serializers.IntegerField()
    name = MentionField()
    kind = serializers.ChoiceField(Name.Kind.values)


class RatingSerializer(StandingSerializer):
    player = None  # type: ignore[assignment]
    ladder = serializers.CharField(source="ladder.slug")
    next_tier = serializers.CharField(source="next_tier.name", allow_null=True)
    points_to_next_tier = serializers.FloatField(allow_null=True)


class ProfileSerializer(PlayerSerializer):
    names = serializers.SerializerMethodField()
    ratings = serializers.SerializerMethodField(help_text="The ladder with most games first.")

    @extend_schema_field(NameSerializer(many=True))
    def get_names(self, player: Player) -> object:
        return NameSerializer(player.names.order_by("pk"), many=True).data

    @extend_schema_field(RatingSerializer(many=True))
    def get_ratings(self, player: Player) -> object:
        return RatingSerializer(rows_for(player), many=True).data


class FinishSerializer(Output):
    season = SeasonSerializer()
    place = serializers.IntegerField(allow_null=True, help_text="Null with too few games.")
    ranked_count = serializers.IntegerField()
    score = serializers.FloatField()
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()


class AppearanceSerializer(Output):
    slug = serializers.CharField(source="tournament.slug")
    name = serializers.CharField(source="tournament.name")
    starts_on = serializers.DateField(source="tournament.starts_on")
    games = serializers.IntegerField()
    place = serializers.IntegerField(allow_null=True, help_text="Null until it is finished.")


class FullRatingSerializer(RatingSerializer):
    ranked_count = serializers.IntegerField(help_text="How many players have a rank.")
    since = Moment(allow_null=True, help_text="The first game on this ladder.")
    average_brilliancy = serializers.FloatField(
        source="brilliancy", allow_null=True, help_text="Of `brilliancies`."
    )
    brilliancies = serializers.ListField(
        child=serializers.FloatField(), help_text="In the latest games that have one, oldest first."
    )
    seasons = FinishSerializer(source="finishes", many=True, help_text="The latest first.")
    rivals = ScoreSerializer(many=True)
    records = RecordSerializer(many=True)
    places = PlacesSerializer()
    picks = TallySerializer(many=True)
    partners = PartnershipSerializer(many=True)
    tournaments = AppearanceSerializer(many=True, help_text="The latest few.")


class MedalSerializer(Output):
    place = serializers.IntegerField()
    count = serializers.IntegerField()


class FullProfileSerializer(PlayerSerializer):
    names = NameSerializer(many=True)
    ratings = FullRatingSerializer(many=True, help_text="The ladder with most games first.")
    medals = MedalSerializer(many=True)
    honours = HonourSerializer(many=True, help_text="The latest few.")


class Joined:
    """An object with some further attributes, for a serializer that reads both."""

    def __init__(self, subject: object, **further: Any) -> None:
        self._subject = subject
        vars(self).update(further)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._subject, name)

    def __str__(self) -> str:
        return str(self._subject)


def full_profile(player: Player) -> Joined:
    rows = rows_for(player)
    trophies = Trophies.of(player, [row.ladder for row in rows])
    return Joined(
        player,
        names=player.names.order_by("pk"),
        ratings=[_full_rating(row, trophies) for row in rows],
        medals=[{"place": place, "count": count} for place, count in trophies.medals],
        honours=trophies.latest_honours,
    )


def _full_rating(row: LeaderboardRow, trophies: Trophies) -> Joined:
    profile = LadderProfile.of(row, trophies)
    shaped: Values = {
        "records": shown_records(profile.tallies),
        "places": shown_places(profile.places),
        "tournaments": [played._asdict() | {"place": place} for played, place in profile.placed_in],
    }
    return Joined(row, **vars(profile) | shaped)
