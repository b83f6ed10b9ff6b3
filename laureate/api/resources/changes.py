"""The change feed: the public part of the change log, oldest first.

Writers take turns, so no change can be committed below an id that a reader has already seen.
"""

from django.db.models import Exists, Max, OuterRef
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from ladder.events.base import Audience, Event, actions_for
from ladder.models import BaseTournament, Change, Season
from ladder.replay.scheduling import stale_ladders
from laureate.api.endpoints import Endpoint, reads
from laureate.api.fields import Moment, Output, Query, Text, Values, whole
from laureate.api.finding import ladder_at
from laureate.api.paging import Page, limit_field
from laureate.api.resources.replies import GameSerializer, PlayerSerializer, shown_games


class FeedQuery(Query):
    after = whole(default=0, help_text="The `cursor` of the last reply that you dealt with.")
    ladder = Text("Leave out other ladders' changes.", required=False)
    limit = limit_field()


class ChangeSerializer(Output):
    id = serializers.IntegerField()
    action = serializers.CharField(help_text="Such as `game.recorded`. New ones may be added.")
    made_at = Moment()
    ladders = serializers.ListField(child=serializers.CharField())
    game = GameSerializer(allow_null=True, help_text="As it is now, not as it was then.")
    headline = serializers.CharField(allow_null=True, help_text="That game's result in a line.")
    games = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ids of any other games that changed."
    )
    players = PlayerSerializer(many=True, help_text="Those whom it was about, as they are now.")
    tournament = serializers.CharField(allow_null=True)
    season = serializers.CharField(
        allow_null=True,
        help_text="For `season.ended` and `season.champion_changed`, whose `players` won it.",
    )
    batch = serializers.IntegerField(allow_null=True, help_text="See `imports/{id}/games/`.")
    pending = serializers.BooleanField(help_text="One of its ladders is being recalculated.")


class FeedSerializer(Page):
    cursor = serializers.IntegerField(help_text="Send this as `after` next time.")
    latest = serializers.IntegerField(help_text="The cursor that skips everything so far.")
    results = ChangeSerializer(many=True)


def _shown(changes: list[Change]) -> list[Values]:
    games = {game["id"]: game for game in shown_games([c.game_id for c in changes if c.game_id])}
    forms = {change: Event.of(change).public_form() for change in changes}
    tournaments = BaseTournament.objects.filter(
        pk__in=[form.get("tournament", 0) for form in forms.values()]
    )
    slugs, stale = dict(tournaments.values_list("pk", "slug")), set(stale_ladders())
    seasons = Season.objects.in_bulk(form["season"] for form in forms.values() if "season" in form)

    def entry(change: Change) -> Values:
        game, form = games.get(change.game_id), forms[change]
        return {
            "id": change.pk,
            "action": change.action,
            "made_at": change.made_at,
            "ladders": [ladder.slug for ladder in change.ladders.all()],
            "game": game,
            "headline": game["row"].headline if game else None,
            "games": form.get("games", []),
            "players": change.players.all(),
            "tournament": slugs.get(form.get("tournament", 0)),
            "season": season.slug if (season := seasons.get(form.get("season"))) else None,
            "batch": form.get("batch"),
            "pending": not stale.isdisjoint(change.ladders.all()),
        }

    return [entry(change) for change in changes]


class Changes(Endpoint):
    @reads("list_changes", FeedSerializer, FeedQuery)
    def get(self, request: Request, query: Values) -> Values:
        """Follow every public change, oldest first.

        Keep the reply's `cursor`, and send it as `after` the next time. Nothing is ever missed.
        """
        after, limit = query["after"], query["limit"]
        changes = Change.objects.filter(action__in=actions_for(Audience.PUBLIC), pk__gt=after)
        if "ladder" in query:
            links = Change.ladders.through.objects.filter(change=OuterRef("pk"))
            own = links.filter(ladder=ladder_at(query["ladder"], "ladder"))
            changes = changes.filter(Exists(own) | ~Exists(links))
        found = list(changes.order_by("pk").prefetch_related("ladders", "players")[: limit + 1])
        latest = Change.objects.aggregate(last=Max("pk", default=0))["last"]
        has_more = len(found) > limit
        cursor = found[limit - 1].pk if has_more else latest
        address = replace_query_param(request.build_absolute_uri(), "after", cursor)
        return {
            "next": address if has_more else None,
            "cursor": cursor,
            "latest": latest,
            "results": _shown(found[:limit]),
        }
