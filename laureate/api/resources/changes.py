"""The change feed: the public part of the change log, and for a key its ladders' matches.

Writers take turns, so no change can be committed below an id that a reader has already seen.
"""

from django.db.models import Exists, Max, OuterRef, Q
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from ladder.access import organised_by
from ladder.events.base import EVENTS, Audience, Event, actions_for
from ladder.models import BaseTournament, Change, Season
from ladder.replay.scheduling import stale_ladders
from laureate.api.callers import Caller, caller
from laureate.api.endpoints import Endpoint, reads
from laureate.api.fields import Moment, Output, Query, Text, Values, whole
from laureate.api.finding import ladder_at
from laureate.api.paging import Page, limit_field
from laureate.api.resources.match_replies import MatchSerializer, shown_matches
from laureate.api.resources.replies import GameSerializer, PlayerSerializer, shown_games
from matchmaking.events import MatchEvent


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
    round = serializers.IntegerField(
        allow_null=True, help_text="For `tournament.paired` and `news.round`."
    )
    tier = serializers.CharField(allow_null=True, help_text="For `news.tier`.")
    chance = serializers.FloatField(allow_null=True, help_text="The winners', for `news.upset`.")
    batch = serializers.IntegerField(allow_null=True, help_text="See `imports/{id}/games/`.")
    match = MatchSerializer(
        allow_null=True, help_text="For `match.paired` and the like, as it is now."
    )
    pending = serializers.BooleanField(help_text="One of its ladders is being recalculated.")


_SERIALIZER = ChangeSerializer()  # Making one takes longer than using it.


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
    matches = shown_matches([form["match"] for form in forms.values() if "match" in form])
    matches_by_id = {match["id"]: match for match in matches}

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
            **{name: form.get(name) for name in ("round", "tier", "chance", "batch")},
            "match": matches_by_id.get(form.get("match")),
            "pending": not stale.isdisjoint(change.ladders.all()),
        }

    return [entry(change) for change in changes]


def rendered_entry(change: Change) -> bytes:
    """The body of a webhook's delivery."""
    [entry] = _shown([change])
    body: bytes = JSONRenderer().render(_SERIALIZER.to_representation(entry))
    return body


def _is_for(key: Caller) -> Q:
    public = Q(action__in=actions_for(Audience.PUBLIC))
    if key is None:
        return public
    steps = [action for action, event in EVENTS.items() if issubclass(event, MatchEvent)]
    own = Change.ladders.through.objects.filter(change=OuterRef("pk"), ladder__in=organised_by(key))
    return public | Q(Exists(own), action__in=steps)


class Changes(Endpoint):
    @reads("list_changes", FeedSerializer, FeedQuery)
    def get(self, request: Request, query: Values) -> Values:
        """Follow every public change, oldest first.

        Keep the reply's `cursor`, and send it as `after` the next time. Nothing is ever missed.
        A key also gets each step of the matches on its ladders, such as `match.paired`.
        """
        after, limit = query["after"], query["limit"]
        changes = Change.objects.filter(_is_for(caller(request)), pk__gt=after)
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
