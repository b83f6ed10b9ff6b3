"""A reply about one game, which has all that the screen at its end shows."""

from rest_framework import serializers

from ladder.models import Game
from ladder.ratings.aftermath import MOST_SEATS_WITH_RIVALRIES, aftermath_of
from ladder.ratings.changes import GameLine
from laureate.api.fields import Output, Values
from laureate.api.finding import game_at
from laureate.api.resources.replies import (
    GameSerializer,
    SeasonSerializer,
    SeatSerializer,
    shown_line,
)


class SeasonGainSerializer(Output):
    score_before = serializers.FloatField(source="before")
    score_after = serializers.FloatField(source="after")
    change = serializers.FloatField(source="gain")


class HeadToHeadSerializer(Output):
    opponent = serializers.IntegerField(source="opponent_id", help_text="The player's id.")
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    streak = serializers.IntegerField(help_text="Wins in a row, or losses below zero.")


class EndScreenSeatSerializer(SeatSerializer):
    rank_before = serializers.IntegerField(source="after.rank_before", allow_null=True)
    rank_after = serializers.IntegerField(
        source="after.rank_after",
        allow_null=True,
        help_text="Both are null for a player without a rank, and unless the game `is_latest`.",
    )
    tier_before = serializers.CharField(source="after.tier_before.name", allow_null=True)
    tier_after = serializers.CharField(source="after.tier_after.name", allow_null=True)
    next_tier = serializers.CharField(source="after.next_tier.name", allow_null=True)
    points_to_next_tier = serializers.FloatField(
        source="after.points_to_next_tier",
        allow_null=True,
        help_text="From the rating as the site rounds it.",
    )
    games_needed = serializers.IntegerField(
        source="after.games_needed",
        allow_null=True,
        help_text="Rated games still to play for a rank and a tier.",
    )
    season = SeasonGainSerializer(
        source="after.season", allow_null=True, help_text="In whatever ranks the game's season."
    )
    rivalries = HeadToHeadSerializer(
        many=True,
        help_text="With each opponent, on this ladder, as the game left them. Empty in a game "
        f"of more than {MOST_SEATS_WITH_RIVALRIES} seats.",
    )


class EndScreenSerializer(GameSerializer):
    is_latest = serializers.BooleanField(help_text="None of its players has a later rated game.")
    season = SeasonSerializer(allow_null=True)
    seats = EndScreenSeatSerializer(many=True)


def end_screen(game: Game) -> Values:
    """The game as it is now, for `EndScreenSerializer`."""
    game = game_at(game.pk)
    aftermath = aftermath_of(game)
    shown = shown_line(GameLine(game, {pk: own.change for pk, own in aftermath.seats.items()}))
    for seat in shown["seats"]:
        seat["after"] = own = aftermath.seats.get(seat["player_id"])
        seat["rivalries"] = own.rivalries if own else []
    return shown | {"season": aftermath.season, "is_latest": aftermath.is_latest}
