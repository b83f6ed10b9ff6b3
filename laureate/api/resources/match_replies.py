"""How a match and its report are shown."""

from collections.abc import Iterable

from rest_framework import serializers

from laureate.api.fields import Moment, Output, TextOrNull, Values
from laureate.api.resources.replies import PlayerSerializer
from laureate.api.retries import MentionField
from matchmaking.models import Match, Report
from matchmaking.odds import SideOdds, odds_of


class ReportedSeatSerializer(Output):
    player = serializers.IntegerField(source="player_id", help_text="The player's id.")
    side = serializers.IntegerField()
    place = serializers.IntegerField(allow_null=True)
    score = serializers.FloatField(allow_null=True)


class ReportSerializer(Output):
    id = serializers.IntegerField(help_text="A changed report has a new one.")
    match = serializers.IntegerField(source="match_id")
    round = serializers.IntegerField(source="match.round", allow_null=True)
    reporter = PlayerSerializer()
    headline = MentionField()
    played_at = Moment()
    outcome = TextOrNull(help_text="Sides are those of the match. Null with placings.")
    seats = ReportedSeatSerializer(many=True, source="as_draft.seats")
    no_show = serializers.BooleanField(source="is_forfeit")
    state = serializers.CharField(
        source="match.state",
        help_text="`reported` awaits an opponent, `referred` the organisers. `finished` counts.",
    )
    objection = MentionField("objection", allow_blank=True)
    game = serializers.IntegerField(source="match.game_id", allow_null=True)


class MatchSideSerializer(Output):
    side = serializers.IntegerField()
    players = PlayerSerializer(many=True)
    rating = serializers.FloatField(help_text="Their mean rating now.")
    win_chance = serializers.FloatField(allow_null=True, help_text="Null with more than two sides.")
    expected_place = serializers.FloatField()


class MatchSerializer(Output):
    id = serializers.IntegerField()
    ladder = serializers.CharField()
    origin = serializers.CharField(help_text=f"One of: {', '.join(Match.Origin.values)}.")
    state = serializers.CharField(help_text=f"One of: {', '.join(Match.State.values)}.")
    rated = serializers.BooleanField(source="is_rated")
    sides = MatchSideSerializer(many=True, help_text="In an invitation, side 1 sent it.")
    awaits = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ids of the players who are to answer."
    )
    created_at = Moment()
    agreed_at = Moment(allow_null=True)
    due_at = Moment(allow_null=True, help_text="When its state runs out.")
    report = ReportSerializer(allow_null=True, help_text="While it waits for an answer.")
    game = serializers.IntegerField(source="game_id", allow_null=True)


def shown_matches(ids: Iterable[int]) -> list[Values]:
    """These matches for `MatchSerializer`, in order of id."""
    found = Match.objects.filter(pk__in=ids).order_by("pk").with_lineups()
    return [_match(match, odds) for match, odds in odds_of(found).items()]


def shown_match(match: Match) -> Values:
    return shown_matches([match.pk])[0]


def shown_report(match: Match) -> Report:
    return Match.objects.in_full().get(pk=match.pk).report


def _match(match: Match, odds: list[SideOdds]) -> Values:
    return vars(match) | {
        "ladder": match.ladder.slug,
        "sides": odds,
        "awaits": [player.pk for player in match.players if match.awaits(player)],
        "report": match.open_report,
    }
