"""A player's past: on one ladder, and against each opponent."""

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from core.arrays import to_micros
from ladder.kinds.checks import EARLIEST
from ladder.models import Game, Ladder
from ladder.ratings.careers import Career, CareerGame
from ladder.ratings.picks import picks_on
from ladder.ratings.places import Spread
from ladder.ratings.rivalries import Rivalry, rivalry_between, rivals_of
from ladder.ratings.tallies import Tally
from ladder.ratings.timeline import Place, place_of
from ladder.scopes import Scope
from laureate.api.callers import caller
from laureate.api.endpoints import Endpoint, reads
from laureate.api.errors import Missing
from laureate.api.fields import (
    Moment,
    Output,
    Query,
    ResultField,
    Text,
    Values,
    whole,
)
from laureate.api.finding import ladder_at, player_at
from laureate.api.paging import HIGHEST_LIMIT, Page, SpanQuery, page_of, place_in_time
from laureate.api.resources.replies import PlayerSerializer


class HistoryQuery(SpanQuery):
    ladder = Text()


class RecordsQuery(Query):
    ladder = Text()


class HistoryEntrySerializer(Output):
    game = serializers.IntegerField()
    played_at = Moment()
    result = ResultField()
    rated = serializers.BooleanField()
    rating = serializers.FloatField(help_text="After the game, as is the deviation.")
    deviation = serializers.FloatField(allow_null=True)


class HistorySerializer(Page):
    pending = serializers.BooleanField(help_text="A recalculation is under way.")
    results = HistoryEntrySerializer(many=True)


class TallySerializer(Output):
    name = serializers.CharField(source="label")
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()


class RecordSerializer(Output):
    title = serializers.CharField()
    rows = TallySerializer(many=True)


class RecordsSerializer(Output):
    results = RecordSerializer(many=True)


def _place(entry: CareerGame) -> Place:
    """The time comes from the history, which may be older than the game's row."""
    game = Game.including_unpublished.filter(pk=entry.game).first()
    return Place(to_micros(entry.played_at), place_of(game).sequence if game else 0)


class History(Endpoint):
    @reads("get_history", HistorySerializer, HistoryQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get a player's rating after each game, newest first."""
        player, ladder = player_at(caller(request), slug), ladder_at(query["ladder"], "ladder")
        entries = Career(Scope(ladder), player, place_in_time(query))[: query["limit"] + 1]
        entries = [entry for entry in entries if entry.played_at >= query.get("since", EARLIEST)]
        page = page_of(request, entries, query["limit"], _place)
        return page | {"pending": ladder.stale_marks.exists()}


def shown_records(tallies: dict[str, list[Tally]]) -> list[Values]:
    return [{"title": title, "rows": rows} for title, rows in tallies.items()]


class Records(Endpoint):
    @reads("get_records", RecordsSerializer, RecordsQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get a player's record by side, role or race.

        It is empty on a ladder that has none of these.
        """
        return {"results": shown_records(_career(request, slug, query).tallies())}


class TopQuery(Query):
    limit = whole(HIGHEST_LIMIT, lowest=1, default=50)


class TopOnLadderQuery(TopQuery):
    ladder = Text()


class PicksSerializer(Output):
    results = TallySerializer(many=True)


class PartnershipSerializer(Output):
    partner = PlayerSerializer()
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()


class PartnersSerializer(Output):
    results = PartnershipSerializer(many=True)


class PlaceCountSerializer(Output):
    place = serializers.IntegerField()
    games = serializers.IntegerField()


class PlacesSerializer(Output):
    average = serializers.FloatField(allow_null=True)
    results = PlaceCountSerializer(many=True)


def shown_places(spread: Spread) -> Values:
    counts = [{"place": place, "games": games} for place, games in spread.counts.items()]
    return {"average": spread.average, "results": counts}


def _career(request: Request, slug: str, query: Values) -> Career:
    player = player_at(caller(request), slug)
    return Career(Scope(ladder_at(query["ladder"], "ladder")), player)


class LadderPicks(Endpoint):
    @reads("list_ladder_picks", PicksSerializer, TopQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List the record of each pick in a ladder's rated games, the most played first."""
        picks = picks_on(ladder_at(slug), query["limit"])
        return {"results": [pick for pick in picks if pick.games]}


class Picks(Endpoint):
    @reads("list_picks", PicksSerializer, TopOnLadderQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List a player's record with each pick in rated games, the most played first."""
        return {"results": _career(request, slug, query).picks(query["limit"])}


class Partners(Endpoint):
    @reads("list_partners", PartnersSerializer, TopOnLadderQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List a player's record with each partner in rated games, the most frequent first."""
        return {"results": _career(request, slug, query).partners(query["limit"])}


class Places(Endpoint):
    @reads("get_places", PlacesSerializer, RecordsQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get how often a player has finished in each place in rated games.

        It is empty on a ladder without places.
        """
        return shown_places(_career(request, slug, query).places())


class RivalryQuery(Query):
    ladder = Text("Without it, every ladder counts.", required=False)


class RivalsQuery(RivalryQuery):
    limit = whole(HIGHEST_LIMIT, lowest=1, default=10)


class ScoreSerializer(Output):
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    games = serializers.IntegerField()
    opponent = PlayerSerializer()


class RivalsSerializer(Output):
    results = ScoreSerializer(many=True)


class RivalrySerializer(ScoreSerializer):
    player = PlayerSerializer()
    since = Moment(allow_null=True, help_text="When they first met.")
    streak = serializers.SerializerMethodField(
        help_text="The player's latest wins in a row, or below 0 the opponent's."
    )
    ladder = serializers.CharField(
        source="ladder.slug",
        allow_null=True,
        help_text="The one asked for, or where they met most.",
    )
    ladder_name = serializers.CharField(source="ladder", allow_null=True)
    games_by_ladder = serializers.SerializerMethodField(
        help_text="The meetings that the record counts, by the slug of their ladder."
    )
    win_chance = serializers.FloatField(allow_null=True, help_text="The player's, on that ladder.")

    def get_games_by_ladder(self, rivalry: Rivalry) -> dict[str, int]:
        return {ladder.slug: games for ladder, games in rivalry.ladders.items() if games}

    def get_streak(self, rivalry: Rivalry) -> int:
        holder, length = rivalry.streak
        return length if holder == rivalry.player else -length


def _ladder(query: Values) -> Ladder | None:
    return ladder_at(query["ladder"], "ladder") if "ladder" in query else None


def rivalry_at(request: Request, slug: str, other: str, query: Values) -> Rivalry:
    player, opponent = player_at(caller(request), slug), player_at(caller(request), other)
    if player == opponent:
        raise Missing(_("A rivalry takes two different players."))
    return rivalry_between(player, opponent, _ladder(query))


class OneRivalry(Endpoint):
    @reads("get_rivalry", RivalrySerializer, RivalryQuery)
    def get(self, request: Request, query: Values, slug: str, other: str) -> Rivalry:
        """Get the record between two players, seen from the first.

        It counts every game in which they were on opposite sides, rated or not, except forfeits.
        """
        return rivalry_at(request, slug, other, query)


class Rivals(Endpoint):
    @reads("list_rivals", RivalsSerializer, RivalsQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List those whom a player has met most often."""
        return {
            "results": rivals_of(player_at(caller(request), slug), _ladder(query), query["limit"])
        }
