"""A ladder's seasons. Their tables are leaderboards."""

from rest_framework import serializers
from rest_framework.request import Request

from ladder.actions import seasons as actions
from ladder.models import ApiKey, Ladder, Season
from ladder.models.season import MOST_MIN_GAMES
from ladder.seasons import seasons_of
from laureate.api.callers import require_ladder
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.fields import Body, Output, Query, Text, Values, whole
from laureate.api.finding import ladder_at, season_at
from laureate.api.paging import Page, PageQuery, page_of
from laureate.api.resources.game_requests import reason_field
from laureate.api.resources.replies import SeasonSerializer
from players.spelling import LONGEST_NAME

REPEATS = {each.name.lower(): each.value for each in Ladder.Repeat}
OPENS_FIRST = "Whether the leaderboard's page opens on the running season."


class SeasonPlanSerializer(Output):
    repeat = serializers.ChoiceField(list(REPEATS), help_text="What follows the latest season.")
    opens_first = serializers.BooleanField(help_text=OPENS_FIRST)


class SeasonListSerializer(Page, SeasonPlanSerializer):
    results = SeasonSerializer(many=True)


class SeasonPlanChangeSerializer(Body):
    repeat = serializers.ChoiceField(list(REPEATS), required=False)
    opens_first = serializers.BooleanField(required=False, help_text=OPENS_FIRST)


class SeasonFields(Body):
    name = Text("Left out, it is named after its days.", max_length=LONGEST_NAME, required=False)
    first_day = serializers.DateField(required=False)
    last_day = serializers.DateField(required=False)
    ranked_by = serializers.ChoiceField(Season.RankedBy.values, required=False)
    carry = serializers.FloatField(min_value=0, max_value=1, required=False)
    min_games = whole(MOST_MIN_GAMES, required=False)


class NewSeasonSerializer(SeasonFields, SeasonPlanChangeSerializer):
    first_day = serializers.DateField()


class SeasonChangeSerializer(SeasonFields):
    later = serializers.BooleanField(
        required=False, help_text="All later seasons take its `ranked_by`, `carry` and `min_games`."
    )
    reason = reason_field()


class RemovalQuery(Query):
    later = serializers.BooleanField(default=False, help_text="Remove all later seasons too.")
    reason = reason_field()


def _plan(ladder: Ladder) -> Values:
    repeat = Ladder.Repeat(ladder.season_months).name.lower()
    return {"repeat": repeat, "opens_first": ladder.opens_on_season}


def _in_months(values: Values) -> Values:
    return values | {"repeat": REPEATS[values["repeat"]]} if "repeat" in values else values


class Seasons(Endpoint):
    @reads("list_seasons", SeasonListSerializer, PageQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List a ladder's seasons, oldest first."""
        ladder, [last] = ladder_at(slug), query.get("cursor", [0])
        found = [season for season in seasons_of(ladder) if season.first_day.toordinal() > last]
        page = page_of(request, found, query["limit"], lambda each: [each.first_day.toordinal()])
        return page | _plan(ladder)

    @writes("add_season", SeasonSerializer, NewSeasonSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Season:
        """Add a season, or with `repeat` the first of a series.

        A series needs no `last_day`. It is filled in up to today, and then goes on by itself.
        """
        ladder = require_ladder(key, ladder_at(slug))
        return actions.add_season(ladder, by=key, **_in_months(values))

    @writes("plan_seasons", SeasonPlanSerializer, SeasonPlanChangeSerializer)
    def patch(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Change how seasons repeat, or what the leaderboard's page opens on."""
        ladder = require_ladder(key, ladder_at(slug))
        if not values.items() <= _plan(ladder).items():
            actions.plan_seasons(ladder, by=key, **_in_months(values))
        return _plan(ladder_at(slug))


class OneSeason(Endpoint):
    @reads("get_season", SeasonSerializer)
    def get(self, request: Request, query: Values, slug: str, season: str) -> Season:
        """Get a season. `current` stands for the latest that has begun."""
        return season_at(ladder_at(slug), season)

    @writes("change_season", SeasonSerializer, SeasonChangeSerializer)
    def patch(self, key: ApiKey, values: Values, slug: str, season: str) -> Season:
        """Change a season. Its slug stays."""
        ladder = require_ladder(key, ladder_at(slug))
        old = season_at(ladder, season)
        later, reason = values.pop("later", False), values.pop("reason", "")
        if later or not values.items() <= vars(old).items():
            actions.change_season(ladder, old.slug, values, later=later, by=key, reason=reason)
        return season_at(ladder_at(slug), old.slug)

    @writes("remove_season", None, query=RemovalQuery)
    def delete(self, key: ApiKey, values: Values, slug: str, season: str) -> None:
        """Remove a season. Its games stay. Without the latest, seasons no longer repeat."""
        ladder = require_ladder(key, ladder_at(slug))
        actions.remove_season(ladder, season_at(ladder, season).slug, by=key, **values)
