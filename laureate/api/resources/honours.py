"""Honours, a ladder's records, and a player's season in review."""

from django.urls import reverse
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from desk.honours.lists import KINDS, HonourList
from desk.honours.records import Records
from ladder.models import Ladder
from ladder.ratings.reviews import review_of
from ladder.seasons import season_called
from laureate.api.callers import caller
from laureate.api.endpoints import Endpoint, reads
from laureate.api.errors import Missing
from laureate.api.fields import Moment, Output, Query, Text, Values
from laureate.api.finding import ladder_at, player_at
from laureate.api.paging import Page, PageQuery, page_by_position
from laureate.api.resources.careers import ScoreSerializer
from laureate.api.resources.replies import PlayerSerializer


def _pending() -> serializers.BooleanField:
    return serializers.BooleanField(help_text="Some of this is being worked out again.")


class HonoursQuery(PageQuery):
    kind = serializers.ChoiceField(KINDS, required=False)


class HonourSerializer(Output):
    player = PlayerSerializer()
    place = serializers.IntegerField(help_text="Those who are level share one.")
    is_honour = serializers.BooleanField(help_text="A top-three place that is not in a group.")
    ladder = serializers.CharField(source="ladder.slug")
    kind = serializers.ChoiceField(KINDS)
    slug = serializers.CharField(source="contest.slug", help_text="Of the season or tournament.")
    name = serializers.CharField(source="contest.name")
    last_day = serializers.DateField(source="day")


class HonoursSerializer(Page):
    pending = _pending()
    results = HonourSerializer(many=True)


def _page(request: Request, query: Values, honours: HonourList) -> Values:
    honours = honours.of_kind(query.get("kind", ""))
    return page_by_position(request, honours, query) | {"pending": honours.is_pending}


class Roll(Endpoint):
    @reads("list_ladder_honours", HonoursSerializer, HonoursQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List the top three of each ended season and finished tournament, the latest first."""
        return _page(request, query, HonourList.of_ladder(ladder_at(slug)))


class PlayerHonours(Endpoint):
    @reads("list_honours", HonoursSerializer, HonoursQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List a player's honours, and their place in every other finished tournament."""
        return _page(
            request,
            query,
            HonourList.of_player(player_at(caller(request), slug), Ladder.objects.all()),
        )


class LadderRecordSerializer(Output):
    value = serializers.FloatField()
    players = PlayerSerializer(many=True)
    opponents = PlayerSerializer(many=True, help_text="Those who were upset.")
    at = Moment(help_text="When it was set, or last added to.")
    game = serializers.IntegerField(allow_null=True)


def _record(text: str) -> LadderRecordSerializer:
    return LadderRecordSerializer(allow_null=True, help_text=text)


class LadderRecordsSerializer(Output):
    highest_rating = _record("Of an established player.")
    longest_run = _record("Rated wins in a row.")
    longest_at_number_one = _record("Days in all, up to the ladder's latest rated game.")
    biggest_upset = _record("By how many rating points the winners were behind.")
    pending = _pending()


class LadderRecords(Endpoint):
    @reads("get_ladder_records", LadderRecordsSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get a ladder's records. One that nobody holds yet is null."""
        records = Records(ladder_at(slug))
        return {**records.standing(), "pending": records.is_pending}


class ReviewQuery(Query):
    ladder = Text()
    season = Text("Its slug, or `current`.")


class BestWinSerializer(Output):
    opponent = PlayerSerializer()
    rating = serializers.FloatField(help_text="Their lifetime rating before the game.")
    game = serializers.IntegerField()
    played_at = Moment()


class ReviewSerializer(Output):
    player = PlayerSerializer()
    season = serializers.CharField()
    has_ended = serializers.BooleanField()
    place = serializers.IntegerField(allow_null=True, help_text="Null with too few games.")
    ranked_count = serializers.IntegerField()
    rating_before = serializers.FloatField(
        help_text="The season rating if that ranks the season, and otherwise the lifetime one."
    )
    rating_after = serializers.FloatField()
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    best_win = BestWinSerializer(allow_null=True)
    closest_rival = ScoreSerializer(allow_null=True)
    image = serializers.CharField(help_text="The address of its picture.")
    pending = _pending()


class SeasonReview(Endpoint):
    @reads("get_season_review", ReviewSerializer, ReviewQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get a player's season in review: their climb, best win and closest rival."""
        player, ladder = player_at(caller(request), slug), ladder_at(query["ladder"], "ladder")
        if not (season := season_called(ladder, query["season"])):
            raise Missing(_("There is no season “%s”.") % query["season"], "season")
        if not (review := review_of(player, season)):
            raise Missing(_("This player has no rated game in that season."))
        image = reverse("review_image", args=[player.slug, ladder.slug, season.slug])
        return vars(review.finish) | {
            "player": player,
            "season": season.slug,
            "has_ended": season.has_ended,
            "rating_before": review.curve[0],
            "rating_after": review.curve[-1],
            "best_win": review.best_win,
            "closest_rival": review.closest_rival,
            "image": request.build_absolute_uri(image),
            "pending": ladder.stale_marks.exists(),
        }
