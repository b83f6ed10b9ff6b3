"""How a game is sent, and the draft that it becomes. Fields are named as in imported files."""

from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, extend_schema_serializer
from rest_framework import serializers

from core.refusals import Refusal, blaming
from ladder.actions.naming import SeatResolver, seat_for
from ladder.kinds import GAME_FIELDS, KINDS, SEAT_FIELDS
from ladder.kinds.checks import HIGHEST_K, LAST_ROUND, LONGEST_EXTERNAL_ID
from ladder.kinds.conquest import LAST_TURN
from ladder.kinds.drafts import MOST_SEATS, UNRATED_REASONS, GameDraft, SeatDraft
from ladder.kinds.two_sides import side_scores
from ladder.models import ApiKey, Game, Ladder
from ladder.models.change import LONGEST_REASON
from laureate.api.fields import (
    OPTIONAL,
    Body,
    Moment,
    NameOrId,
    Query,
    Text,
    Values,
    confirm_field,
    request_field,
    whole,
    with_fields,
)
from laureate.api.finding import who
from players.models import Name
from players.spelling import LONGEST_NAME
from tournaments.actions import tournament_called

OUTCOMES = list(dict.fromkeys(outcome for kind in KINDS for outcome in kind.outcomes))
TWO_PLAYER_FIELDS = [field for kind in KINDS if kind.two_player for field in kind.game_fields]
# The fields that pass straight into a draft, each with what null stands for.
GAME_BLANKS: Values = {"outcome": "", "k": None, "round": None, "external_id": ""}
GAME_BLANKS |= {field.name: field.blank for field in GAME_FIELDS}
SEAT_BLANKS = {"side": 0} | {field.name: field.blank for field in SEAT_FIELDS}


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
        MOST_SEATS,
        1,
        help_text="Two seats default to 1 and 2. A role or fate decides. With placings, seats "
        "with the same side are a team, and a seat without one plays alone.",
        **OPTIONAL,
    )


@with_fields(TWO_PLAYER_FIELDS, request_field)
class ResultFields(Body):
    """How a game went, apart from who played it."""

    played_at = Moment(help_text="For a new game, the default is now.", **OPTIONAL)
    outcome = serializers.ChoiceField(
        OUTCOMES, help_text="Left out, it follows from both sides' scores, or fates.", **OPTIONAL
    )
    first = whole(
        2,
        1,
        help_text="The side that moved first. Null is unknown. "
        "The default is 1, and with placings null.",
        **OPTIONAL,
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
            "Placings",
            {
                "ladder": "placings",
                "create_players": True,
                "seats": [
                    {"player": "Anna", "score": 71},
                    {"player": "Bob", "score": 84},
                    {"player": "Cleo", "score": 58},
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
    confirm = confirm_field()


class VoidingQuery(Query):
    confirm = confirm_field()
    reason = reason_field()
    version = version_field()


class RestoringSerializer(Body):
    reason = reason_field()
    version = version_field()


class RestorationSerializer(RestoringSerializer):
    confirm = confirm_field()


class NewHandoverSerializer(RestoringSerializer):
    player = NameOrId(help_text="Who holds the seat now.")
    to = NameOrId(help_text="The newcomer.")
    character = Text("The newcomer's race.", max_length=LONGEST_NAME, **OPTIONAL)
    turn = whole(LAST_TURN)
    joined_at = Moment(help_text="Defaults to now, or in a finished game to its start.", **OPTIONAL)
    create_players = create_players_field()


def _given(values: Values, blanks: Values) -> Values:
    return {
        name: blank if values[name] is None else values[name]
        for name, blank in blanks.items()
        if name in values
    }


class Drafter:
    """Use it within the write's transaction, so that a refusal takes back what it has made."""

    def __init__(self, ladder: Ladder, key: ApiKey, request: Values) -> None:
        self.ladder, self.key = ladder, key
        self.may_create = request.get("create_players", False)

    def new_game(self, values: Values) -> GameDraft:
        # Seats with places often come in finishing order, which says nothing of who began.
        has_first = "first" in self.ladder.kind.fields and not self.ladder.kind.has_places
        blank = GameDraft(timezone.now(), [], first=int(has_first))
        blank.is_dated = bool(values.get("played_at"))
        return self._updated(blank, values)

    def corrected_game(self, game: Game, values: Values) -> GameDraft:
        old = game.as_draft()
        # Until it ends, a game is dated by its start.
        base = old if old.outcome else replace(old, played_at=timezone.now())
        if values.get("outcome", old.outcome) != old.outcome:  # It replaces any places.
            base = replace(base, seats=[replace(seat, place=None) for seat in old.seats])
        draft = self._updated(base, values)
        if "seats" in values:
            self._keep_what_is_left_out(draft.seats, values["seats"], base.seats)
        return draft

    def _updated(self, old: GameDraft, values: Values) -> GameDraft:
        draft = replace(old, **_given(values, GAME_BLANKS))
        draft.played_at = values.get("played_at") or old.played_at
        draft.unrated = _unrated(old.unrated, values)
        if "seats" in values:
            draft.seats = [self._seat(seat) for seat in values["seats"]]
        if "tournament" in values:
            day, k = timezone.localdate(draft.played_at), draft.k if self.may_create else None
            with blaming("tournament"):
                text = values["tournament"]
                draft.tournament_id = text and tournament_called(
                    self.ladder, text, day, k, by=self.key
                )
        return draft

    def _seat(self, values: Values) -> SeatDraft:
        player, character = who(values["player"], self.may_create), values.get("character") or ""
        return seat_for(player, character, **_given(values, SEAT_BLANKS))

    def _keep_what_is_left_out(
        self, seats: list[SeatDraft], sent: list[Values], old: list[SeatDraft]
    ) -> None:
        SeatResolver(self.ladder, self.key).resolve(seats)
        earlier = {seat.player_id: seat for seat in old}
        main_names = Name.objects.filter(player__in=earlier, kind=Name.Kind.MAIN).in_bulk()
        for index, (seat, values) in enumerate(zip(seats, sent, strict=True)):
            if kept := earlier.get(seat.player_id):
                if "character" in values or seat.name_id not in main_names:
                    kept = replace(kept, name_id=seat.name_id, label=seat.label)
                seats[index] = replace(kept, **_given(values, SEAT_BLANKS))
        # Kept scores are their side's whole, and must not be added to those that were sent.
        scored = {seat.side for seat, values in zip(seats, sent, strict=True) if "score" in values}
        others = [seat for seat, values in zip(seats, sent, strict=True) if "score" not in values]
        kept_scores = side_scores(others)
        for seat in others:
            seat.score = None if seat.side in scored else kept_scores.pop(seat.side, None)


def states_result(game: Game, values: Values) -> bool:
    """Whether a correction says how the game ended, which then holds whatever the scores are."""
    if game.ladder.kind.has_places:
        return any("place" in seat for seat in values.get("seats", ()))
    return "outcome" in values


def _unrated(old: str, values: Values) -> str:
    reason = values.get("unrated_reason", old) or ""
    if "rated" not in values:
        return reason
    if values["rated"] and values.get("unrated_reason"):
        raise Refusal(_("A rated game has no reason for being unrated."), "unrated_reason")
    return "" if values["rated"] else reason or Game.Unrated.MARKED.value
