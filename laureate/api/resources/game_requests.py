"""How a game is sent. The fields are named as in the files that the importer reads."""

from drf_spectacular.utils import OpenApiExample, extend_schema_serializer
from rest_framework import serializers

from ladder.kinds import GAME_FIELDS, KINDS, SEAT_FIELDS
from ladder.kinds.checks import HIGHEST_K, LAST_ROUND, LONGEST_EXTERNAL_ID
from ladder.kinds.conquest import LAST_TURN
from ladder.kinds.drafts import MOST_SEATS, UNRATED_REASONS
from ladder.models.change import LONGEST_REASON
from laureate.api.fields import (
    OPTIONAL,
    Body,
    Moment,
    NameOrId,
    Query,
    Text,
    Values,
    request_field,
    whole,
    with_fields,
)
from players.spelling import LONGEST_NAME

OUTCOMES = list(dict.fromkeys(outcome for kind in KINDS for outcome in kind.outcomes))
TWO_PLAYER_FIELDS = [field for kind in KINDS if kind.two_player for field in kind.game_fields]


def k_field(help_text: str, *, allow_null: bool = False) -> serializers.FloatField:
    return serializers.FloatField(
        min_value=0, max_value=HIGHEST_K, required=False, allow_null=allow_null, help_text=help_text
    )


def reason_field() -> serializers.CharField:
    return Text("For the change log.", max_length=LONGEST_REASON, required=False, allow_blank=True)


def version_field() -> serializers.IntegerField:
    return whole(required=False, help_text="Refuse the write unless the game still has this one.")


def create_players_field() -> serializers.BooleanField:
    return serializers.BooleanField(required=False, help_text="Make players for unknown names.")


@with_fields(SEAT_FIELDS, request_field)
class NewSeatSerializer(Body):
    player = NameOrId()
    character = Text("Added to the player if it is new.", max_length=LONGEST_NAME, **OPTIONAL)
    side = whole(
        2, 1, help_text="Two seats default to 1 and 2. A role or fate decides.", **OPTIONAL
    )


@with_fields(TWO_PLAYER_FIELDS, request_field)
class ResultFields(Body):
    """How a game went, apart from who played it."""

    played_at = Moment(help_text="For a new game, the default is now.", **OPTIONAL)
    outcome = serializers.ChoiceField(
        OUTCOMES, help_text="Left out, it follows from both sides' scores, or fates.", **OPTIONAL
    )
    first = whole(
        2, 1, help_text="The side that moved first: 1 unless said. Null is unknown.", **OPTIONAL
    )
    external_id = Text(
        "Your own id, unique on the ladder.", max_length=LONGEST_EXTERNAL_ID, **OPTIONAL
    )


@with_fields(GAME_FIELDS, request_field)
class GameFields(ResultFields):
    tournament = Text("Its slug, or its name.", **OPTIONAL)
    round = whole(LAST_ROUND, **OPTIONAL)
    k = k_field("Overrides the tournament's.", allow_null=True)
    rated = serializers.BooleanField(required=False)
    unrated_reason = serializers.ChoiceField(UNRATED_REASONS, **OPTIONAL)


def seats_field(*, required: bool = True) -> NewSeatSerializer:
    limits: Values = {"min_length": 2, "max_length": MOST_SEATS}
    return NewSeatSerializer(many=True, required=required, **limits)


class BatchGameSerializer(GameFields):
    seats = seats_field()


@extend_schema_serializer(
    examples=[
        OpenApiExample(
            "Two players",
            {
                "ladder": "word",
                "outcome": "side1",
                "create_players": True,
                "seats": [
                    {"player": "Anna", "side": 1, "score": 431},
                    {"player": "Bob", "side": 2, "score": 388},
                ],
            },
        ),
        OpenApiExample(
            "Mafia",
            {
                "ladder": "mafia",
                "outcome": "town",
                "create_players": True,
                "seats": [
                    {"player": "Anna", "role": "commissar", "killed_by_maniac": True},
                    {"player": "Bob", "role": "citizen"},
                    {"player": "Cleo", "role": "boss"},
                    {"player": "Dan", "role": "maniac"},
                ],
            },
        ),
        OpenApiExample(
            "4X game",
            {
                "ladder": "galaxy",
                "started_at": "2025-01-06T18:00:00Z",
                "create_players": True,
                "seats": [
                    {"player": "Anna", "character": "Orcs", "fate": "winner", "population": 9000},
                    {"player": "Bob", "character": "Elves", "fate": "eliminated"},
                ],
            },
        ),
    ]
)
class NewGameSerializer(BatchGameSerializer):
    ladder = Text("The ladder's slug.")
    create_players = create_players_field()


@extend_schema_serializer(
    examples=[OpenApiExample("The other side won", {"outcome": "side2", "reason": "A slip"})]
)
class CorrectionSerializer(GameFields):
    seats = seats_field(required=False)
    create_players = create_players_field()
    reason = reason_field()
    version = version_field()


class VoidingQuery(Query):
    reason = reason_field()
    version = version_field()


class RestoringSerializer(Body):
    reason = reason_field()
    version = version_field()


class NewHandoverSerializer(RestoringSerializer):
    player = NameOrId(help_text="Who holds the seat now, by name or id.")
    to = NameOrId(help_text="The newcomer, by name or id.")
    character = Text("The newcomer's race.", max_length=LONGEST_NAME, **OPTIONAL)
    turn = whole(LAST_TURN)
    joined_at = Moment(help_text="Defaults to now, or in a finished game to its start.", **OPTIONAL)
    create_players = create_players_field()
