"""How every resource shows a player, a standing and a game."""

from collections.abc import Sequence

from django.db.models import prefetch_related_objects
from rest_framework import serializers

from ladder.kinds import GAME_FIELDS, SEAT_FIELDS
from ladder.models import Game, Ladder, Season, Seat
from ladder.ratings.changes import GameLine, RatingChange, game_lines
from laureate.api.fields import (
    Moment,
    Output,
    ResultField,
    TextOrNull,
    Values,
    reply_field,
    with_fields,
)
from laureate.api.retries import MentionField
from players.models import Name


class PlayerSerializer(Output):
    id = serializers.IntegerField()
    slug = MentionField("slug")
    name = MentionField("label", help_text="With the qualifier, if any: `Anna (Oslo)`.")
    is_ai = serializers.BooleanField()
    # A player has neither attribute: `with_external_ids` fills these in.
    external_id = serializers.CharField(
        required=False, help_text="Only for a key that may write for the player."
    )
    merged_external_ids = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Those of players merged into this one.",
    )


class SeasonSerializer(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    ranked_by = serializers.ChoiceField(Season.RankedBy.values)
    carry = serializers.FloatField(help_text="How much of a lifetime rating it starts from.")
    min_games = serializers.IntegerField(help_text="The rated games in it that a rank takes.")
    has_begun = serializers.BooleanField()
    has_ended = serializers.BooleanField()
    days_left = serializers.IntegerField(help_text="Today included.")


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
    score = serializers.FloatField(help_text="The rating, unless a season ranks by gain or points.")
    games_needed = serializers.IntegerField(help_text="Rated games still to play for a rank.")


class HandoverSerializer(Output):
    player = PlayerSerializer(help_text="The other person who ran this race.")
    turn = serializers.IntegerField()


@with_fields(SEAT_FIELDS, reply_field)
class SeatSerializer(Output):
    player = PlayerSerializer()
    character = MentionField(source="played_as", allow_null=True)
    side = serializers.IntegerField(allow_null=True, help_text="In Mafia, 1 is the town.")
    handover = HandoverSerializer(allow_null=True)
    result = ResultField(source="change.result", allow_null=True)
    rating_before = serializers.FloatField(source="change.before", allow_null=True)
    rating_after = serializers.FloatField(source="change.after", allow_null=True)


@with_fields(GAME_FIELDS, reply_field)
class GameSerializer(Output):
    id = serializers.IntegerField()
    ladder = serializers.CharField()
    external_id = TextOrNull()
    played_at = Moment()
    sequence = serializers.IntegerField(help_text="Orders games that share their `played_at`.")
    outcome = TextOrNull(help_text="Null while a 4X game is in progress.")
    tournament = serializers.CharField(allow_null=True)
    round = serializers.IntegerField(allow_null=True)
    k = serializers.FloatField(allow_null=True, help_text="The game's own K.")
    effective_k = serializers.FloatField(help_text="Its own K, or its tournament's, or 1.")
    rated = serializers.BooleanField(help_text="False too with an AI player, or with K 0.")
    unrated_reason = TextOrNull(source="unrated")
    neither_came = serializers.BooleanField(
        help_text="A forfeit by both sides. Its `outcome` is `draw`, and every seat has lost."
    )
    batch = serializers.IntegerField(
        source="batch_id", allow_null=True, help_text="The import that brought the game."
    )
    is_void = serializers.BooleanField()
    version = serializers.IntegerField(help_text="Goes up with every correction.")
    pending = serializers.BooleanField(help_text="Results and ratings are null until it is rated.")
    note = MentionField("note", source="noted", allow_null=True)  # It may hold names.
    seats = SeatSerializer(many=True)


def listed_games(ids: Sequence[int]) -> list[Game]:
    games = Game.objects.listed(ids, Ladder.objects.all())
    handed_over = [seat for game in games for seat in game.lineup if seat.handover_name_id]
    prefetch_related_objects(handed_over, "handover_name__player")
    return games


def shown_games(ids: Sequence[int]) -> list[Values]:
    """These games for `GameSerializer`, in this order."""
    return [shown_line(line) for line in game_lines(listed_games(ids))]


def shown_game(game: Game) -> Values:
    return shown_games([game.pk])[0]


def shown_line(line: GameLine) -> Values:
    game = line.game
    return vars(game) | {
        "row": game,
        "noted": game if game.note else None,
        "ladder": game.ladder.slug,
        "first": game.first or None,
        "tournament": game.tournament.slug if game.tournament else None,
        "effective_k": game.effective_k,
        "rated": not game.unrated_label,
        "neither_came": game.neither_came,
        "pending": line.is_pending,
        "seats": [_seat(game, seat, line.changes.get(seat.player_id)) for seat in game.lineup],
    }


def _seat(game: Game, seat: Seat, change: RatingChange | None) -> Values:
    other, kind = seat.handover_name, game.ladder.kind
    return vars(seat) | {
        "player": seat.player,
        "played_as": seat.name if seat.name.kind == Name.Kind.CHARACTER else None,
        "side": seat.side if seat.side and (kind.two_sided or kind.has_places) else None,
        "handover": {"player": other.player, "turn": seat.handover_turn} if other else None,
        "change": change,
    }
