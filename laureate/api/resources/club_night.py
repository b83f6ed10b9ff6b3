"""Tonight's club night. Who is here is its tournament's entries."""

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from desk.club_night import next_games
from ladder.models import ApiKey, Ladder
from laureate.api.callers import require_ladder
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing
from laureate.api.fields import Body, Output, Values, whole
from laureate.api.finding import ladder_at
from laureate.api.resources.replies import PlayerSerializer
from tournaments.models import Tournament
from tournaments.night import actions
from tournaments.night.evenings import open_boards, tonight
from tournaments.rounds import Schedule


class NightGameSerializer(Output):
    id = serializers.IntegerField()
    round = serializers.IntegerField()
    table = serializers.IntegerField(source="number")
    sides = serializers.ListField(child=PlayerSerializer(many=True))


class NightSerializer(Output):
    tournament = serializers.CharField(
        source="night.slug", help_text="Enter, withdraw, report and record under this slug."
    )
    table_size = serializers.IntegerField(source="night.table_size", allow_null=True)
    table_count = serializers.IntegerField(source="night.table_count", allow_null=True)
    trusts_reports = serializers.BooleanField(source="night.trusts_reports")
    here = PlayerSerializer(many=True)
    games = NightGameSerializer(many=True, help_text="Those without a result.")


class NightSettingsSerializer(Body):
    table_size = whole(2 * actions.LARGEST_TEAM, 2, required=False, help_text="Players in a game.")
    table_count = whole(
        actions.MOST_TABLES, 1, required=False, allow_null=True, help_text="Games at one time."
    )
    trusts_reports = serializers.BooleanField(required=False)


class NextGamesSerializer(Output):
    games = NightGameSerializer(many=True, source="boards")
    sitting_out = PlayerSerializer(many=True)


def _tonight(ladder: Ladder) -> Tournament:
    if night := tonight(ladder):
        return night
    raise Missing(_("%s has no club night on.") % ladder)


def _shown(night: Tournament) -> Values:
    here = night.entries.filter(is_withdrawn=False).select_related("player")
    games = open_boards(Schedule(night))
    return {"night": night, "here": [entry.player for entry in here], "games": games}


class Night(Endpoint):
    @reads("get_night", NightSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get tonight's club night."""
        return _shown(_tonight(ladder_at(slug)))

    @writes("start_night", NightSerializer, NightSettingsSerializer)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Start a club night, or change how tonight's is set up."""
        night = actions.start_night(require_ladder(key, ladder_at(slug)), by=key)
        return _shown(actions.set_up_night(night, by=key, **values))


class NightGames(Endpoint):
    @writes("make_night_games", NextGamesSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> actions.NextGames:
        """Make the fairest next games among those who are free."""
        return next_games(_tonight(require_ladder(key, ladder_at(slug))), by=key)


class OneNightGame(Endpoint):
    @writes("call_off_night_game", None)
    def delete(self, key: ApiKey, values: Values, slug: str, id: int) -> None:
        """Call off a game that has no result, and so free its players."""
        actions.call_off_game(_tonight(require_ladder(key, ladder_at(slug))), id, by=key)
