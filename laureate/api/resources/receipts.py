"""Why a game moved ratings as it did, and what a proposed game would do."""

from itertools import zip_longest

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Refusal
from ladder.actions.naming import seat_for
from ladder.formulas.receipts import Receipt
from ladder.kinds.drafts import MOST_SEATS, GameDraft
from ladder.kinds.matches import LENGTH
from ladder.ratings.receipts import forecast, receipt_of
from ladder.ratings.seasons import season_changes, season_of
from laureate.api.callers import caller
from laureate.api.endpoints import Endpoint, reads
from laureate.api.fields import Output, PlayerParameter, Query, Text, Values, whole
from laureate.api.finding import game_at, ladder_at, player_asked_for
from laureate.api.resources.game_requests import k_field
from laureate.api.resources.replies import (
    GameSerializer,
    PlayerSerializer,
    SeasonSerializer,
    shown_game,
)
from players.models import Player

MOST_PLAYERS_IN_ODDS = 50  # A 4X game has a result for each, and each result a line for each.


class FactorSerializer(Output):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    values = serializers.ListField(child=serializers.FloatField(), help_text="One for each column.")


class MoveSerializer(Output):
    player = PlayerSerializer()
    rating_before = serializers.FloatField()
    rating_after = serializers.FloatField()


class WorkingSerializer(Output):
    seats = MoveSerializer(many=True, help_text="In order of side.")
    columns = serializers.ListField(
        child=serializers.CharField(), help_text="The sides, or the whole of a 4X game."
    )
    chances = serializers.ListField(
        child=serializers.FloatField(), help_text="Each of two sides' chance before the game."
    )
    factors = FactorSerializer(many=True)
    seat_factors = FactorSerializer(
        many=True, help_text="In a 4X game, what went in. Its columns are the seats."
    )
    notes = serializers.ListField(child=serializers.CharField())


class SeasonMoveSerializer(Output):
    player = PlayerSerializer()
    score_before = serializers.FloatField()
    score_after = serializers.FloatField()


class ReceiptSerializer(Output):
    headline = serializers.CharField()
    game = GameSerializer()
    working = WorkingSerializer(allow_null=True, help_text="Null if the game is void or pending.")
    season = SeasonSerializer(allow_null=True)
    season_moves = SeasonMoveSerializer(
        many=True, help_text="In whatever ranks that season. Empty if unrated or pending."
    )


class OddsQuery(Query):
    player = serializers.ListField(
        child=PlayerParameter(),
        min_length=2,
        max_length=MOST_PLAYERS_IN_ODDS,
        help_text="Once for each seat: a slug, a name, `id:12` or `external_id:…`.",
    )
    side = serializers.ListField(
        child=whole(MOST_SEATS, 1), required=False, help_text="For each player, in a team game."
    )
    role = serializers.ListField(
        child=Text(),
        required=False,
        help_text="For each player, in Mafia: its key or its name.",
    )
    first = whole(
        2, 1, required=False, help_text="The side that will move first, if that is known."
    )
    length = whole(int(LENGTH.highest), 1, required=False, help_text="It is 2 in a best of 3.")
    k = k_field("The default is 1.")


class PossibleResultSerializer(Output):
    headline = serializers.CharField()
    outcome = serializers.CharField()
    gammon = serializers.BooleanField()
    seats = MoveSerializer(many=True, help_text="In order of side.")


class OddsSerializer(Output):
    chances = serializers.ListField(
        child=serializers.FloatField(), help_text="Of side 1 and side 2. Empty with more sides."
    )
    sides = serializers.ListField(
        child=serializers.CharField(), help_text="Their names, in order of side."
    )
    chances_above = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField(allow_null=True)),
        help_text="With placings, a row for each side: its chance to finish above each side, "
        "with null for itself.",
    )
    results = PossibleResultSerializer(many=True)


def _moves(players: list[Player], receipt: Receipt) -> list[Values]:
    return [
        {"player": player, "rating_before": before, "rating_after": after}
        for player, before, after in zip(players, receipt.before, receipt.after, strict=True)
    ]


class Receipts(Endpoint):
    @reads("get_receipt", ReceiptSerializer)
    def get(self, request: Request, query: Values, id: int) -> Values:
        """Get a game with the working behind its rating changes."""
        game = game_at(id)
        players = [seat.player for seat in game.by_side]
        receipt = receipt_of(game)
        working = vars(receipt) | {"seats": _moves(players, receipt)} if receipt else None
        season = season_of(game)
        changes = season_changes(game, season) if season else {}
        return {
            "headline": game.headline,
            "game": shown_game(game),
            "working": working,
            "season": season,
            "season_moves": [
                {"player": player, "score_before": change.before, "score_after": change.after}
                for player in players
                if (change := changes.get(player.pk))
            ],
        }


class Odds(Endpoint):
    @reads("get_odds", OddsSerializer, OddsQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get the odds for a proposed game, and what each result would do to ratings."""
        ladder = ladder_at(slug)
        players = [player_asked_for(caller(request), given, "player") for given in query["player"]]
        for detail in query.keys() & {"side", "role"}:
            if len(query[detail]) != len(players):
                raise Refusal(_("Give one for each player, in the same order."), detail)
        seats = [
            seat_for(player.main_name, side=side or 0, role=role or "")
            for player, side, role in zip_longest(
                players, query.get("side", []), query.get("role", [])
            )
        ]
        game = GameDraft(timezone.now(), seats, first=query.get("first", 0), k=query.get("k"))
        game.length = query.get("length")
        by_id, endings = {player.pk: player for player in players}, forecast(ladder, game)
        return {
            "chances": endings[0][2].chances,
            "sides": endings[0][2].columns,
            "chances_above": endings[0][2].chances_above,
            "results": [
                {
                    "headline": headline,
                    "outcome": ended.outcome,
                    "gammon": ended.gammon,
                    "seats": _moves([by_id[seat.player_id] for seat in ended.seats], receipt),
                }
                for headline, ended, receipt in endings
            ],
        }
