"""Pairing a tournament's rounds, by its format or by hand, and taking that back."""

from django.utils.translation import ngettext
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Refusal
from ladder.actions.naming import Given
from ladder.kinds.matches import LENGTH
from ladder.models import ApiKey
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.fields import (
    Body,
    Input,
    NameOrId,
    Output,
    Query,
    Values,
    confirm_field,
    whole,
)
from laureate.api.finding import name_given, own_tournament, players_given, tournament_at
from laureate.api.resources.replies import PlayerSerializer
from laureate.api.resources.tournaments import BoardSerializer
from players.models import Player
from tournaments import round_actions
from tournaments.brackets.actions import draw_bracket, set_lengths
from tournaments.brackets.seeding import Seeding
from tournaments.models import MOST_ENTRIES, MOST_ROUNDS, Tournament
from tournaments.rounds import Round, Schedule


class RoundSerializer(Output):
    round = serializers.IntegerField(source="number")
    name = serializers.CharField(help_text="Such as “Round 2” or “Semi-final”.")
    games = serializers.IntegerField()
    unplayed = serializers.SerializerMethodField(
        help_text="Boards whose players are known, and have no result."
    )
    undecided = serializers.IntegerField(help_text="Boards that wait for earlier results.")

    def get_unplayed(self, round: Round) -> int:
        return len(round.waiting)


class ByeSerializer(Output):
    round = serializers.IntegerField()
    player = PlayerSerializer()
    points = serializers.FloatField()


class RoundsSerializer(Output):
    next_round = serializers.IntegerField(allow_null=True, help_text="If it can be paired now.")
    results = RoundSerializer(many=True)


class PairedSerializer(Output):
    round = serializers.IntegerField(help_text="The first of the rounds that this is about.")
    boards = BoardSerializer(many=True)
    byes = ByeSerializer(many=True)


class SeedingSerializer(Body):
    seeds = serializers.ListField(
        child=NameOrId(),
        required=False,
        max_length=MOST_ENTRIES,
        help_text="For a bracket: some or all of the entrants, from the first seed down.",
    )
    seeding = serializers.ChoiceField(
        Seeding.values,
        required=False,
        help_text="For a bracket: the order of those not in `seeds`. Defaults to `rating`.",
    )
    confirm = confirm_field()


class NewRoundSerializer(SeedingSerializer):
    round = whole(MOST_ROUNDS, 1, required=False, help_text="Refuses unless this one is next.")
    to_end = serializers.BooleanField(
        default=False, help_text="For a round robin: pair until everyone has met."
    )


class NewBoardSerializer(Input):
    first = NameOrId(help_text="Who moves first.")
    second = NameOrId()


class NewByeSerializer(Input):
    player = NameOrId()
    points = serializers.FloatField(default=1, help_text="1, 0.5 or 0.")


class NewByesSerializer(Body):
    byes = serializers.ListField(child=NewByeSerializer(), min_length=1, max_length=MOST_ENTRIES)


class PairingsSerializer(Body):
    boards = serializers.ListField(child=NewBoardSerializer(), max_length=MOST_ENTRIES // 2)
    byes = serializers.ListField(child=NewByeSerializer(), required=False, max_length=MOST_ENTRIES)


class RoundChangeSerializer(Body):
    length = whole(
        int(LENGTH.highest), 1, allow_null=True, help_text="2 for a best of three. Null for none."
    )


class UnpairingQuery(Query):
    confirm = confirm_field()


def _player(key: ApiKey, tournament: Tournament, given: Given, field: str) -> Player:
    return name_given(given, field, key, tournament.ladder).player


def _byes(key: ApiKey, tournament: Tournament, values: Values) -> round_actions.Byes:
    return [
        (_player(key, tournament, bye["player"], f"byes[{index}].player"), bye["points"])
        for index, bye in enumerate(values.get("byes", ()))
    ]


def draw_as_told(key: ApiKey, tournament: Tournament, values: Values) -> None:
    seeds = players_given(values.get("seeds", ()), "seeds", key, tournament.ladder)
    draw_bracket(tournament, seeds, values.get("seeding", Seeding.RATING), by=key)


def _paired(slug: str, first: int, last: int) -> Values:
    schedule = Schedule(tournament_at(slug))
    boards = schedule.tournament.boards.filter(round__range=(first, last))
    return {
        "round": first,
        "boards": boards.with_players(),
        "byes": schedule.byes(*range(first, last + 1)),
    }


def _checked(number: int) -> int:
    if not 1 <= number <= MOST_ROUNDS:
        raise Refusal(
            ngettext(
                "A tournament has from 1 to %d round.",
                "A tournament has from 1 to %d rounds.",
                MOST_ROUNDS,
            )
            % MOST_ROUNDS
        )
    return number


class Rounds(Endpoint):
    @reads("list_rounds", RoundsSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List the rounds that have been paired or played."""
        schedule = Schedule(tournament_at(slug))
        try:
            round_actions.check_pairable(schedule)
        except Refusal:
            return {"next_round": None, "results": schedule.rounds}
        return {"next_round": schedule.next_number, "results": schedule.rounds}

    @writes("pair_round", PairedSerializer, NewRoundSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Pair the next round, or draw the bracket.

        A bracket is drawn once. After that, each result seats the next matches.
        """
        schedule = Schedule(tournament := own_tournament(key, slug))
        number = values.get("round", schedule.next_number)
        if values.keys() & {"seeds", "seeding"} and number == schedule.next_number:
            round_actions.check_pairable(schedule)
            draw_as_told(key, tournament, values)
        else:
            round_actions.pair_round(tournament, number, by=key, to_end=values["to_end"])
        return _paired(slug, 1 if tournament.rules.has_bracket else number, MOST_ROUNDS)


class OneRound(Endpoint):
    @reads("get_round", PairedSerializer)
    def get(self, request: Request, query: Values, slug: str, number: int) -> Values:
        """Get a round's boards and byes."""
        return _paired(slug, _checked(number), number)

    @writes("set_pairings", PairedSerializer, PairingsSerializer)
    def put(self, key: ApiKey, values: Values, slug: str, number: int) -> Values:
        """Pair a round by hand.

        This replaces its byes, and those of its boards that have no result.
        """
        tournament = own_tournament(key, slug)
        boards = [
            (
                _player(key, tournament, board["first"], f"boards[{index}].first"),
                _player(key, tournament, board["second"], f"boards[{index}].second"),
            )
            for index, board in enumerate(values["boards"])
        ]
        byes = _byes(key, tournament, values)
        round_actions.set_boards(tournament, _checked(number), boards, byes, by=key)
        return _paired(slug, number, number)

    @writes("set_match_length", PairedSerializer, RoundChangeSerializer)
    def patch(self, key: ApiKey, values: Values, slug: str, number: int) -> Values:
        """Set the match length of a bracket's round.

        Games that have been played keep theirs.
        """
        set_lengths(own_tournament(key, slug), {number: values["length"]}, by=key)
        return _paired(slug, number, number)

    @writes("unpair_round", None, query=UnpairingQuery)
    def delete(self, key: ApiKey, values: Values, slug: str, number: int) -> None:
        """Take back the pairings of a round, and of all after it.

        Round 1 takes back a bracket's draw. No game is deleted.
        """
        round_actions.unpair_round(own_tournament(key, slug), _checked(number), by=key)


class Byes(Endpoint):
    @writes("give_byes", PairedSerializer, NewByesSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str, number: int) -> Values:
        """Let players sit a round out, before or after it is paired."""
        tournament = own_tournament(key, slug)
        byes = _byes(key, tournament, values)
        round_actions.give_byes(tournament, _checked(number), byes, by=key)
        return _paired(slug, number, number)
