"""Ladders, with their rules and leaderboards."""

from bisect import bisect_right
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Refusal
from ladder.actions.keys import extend_key
from ladder.actions.ladders import create_ladder
from ladder.kinds.conquest import FATE
from ladder.kinds.mafia import ROLE, Mafia
from ladder.models import ApiKey, Ladder
from ladder.presets import PRESETS
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope
from ladder.seasons import ALL_TIME
from laureate.api.callers import caller, require_administrator, require_any_ladder
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing
from laureate.api.fields import (
    TEXT_SCHEMA,
    Body,
    Moment,
    Output,
    PlayerParameter,
    Text,
    Until,
    Values,
    whole,
)
from laureate.api.finding import ladder_at, player_asked_for, season_at
from laureate.api.paging import Cursor, Page, PageQuery, link_from, page_by_id, paged
from laureate.api.resources.replies import SeasonSerializer, StandingSerializer

MOST_FRIENDS = 500
LONGEST_SETTING = 2000


class LadderSerializer(Output):
    slug = serializers.CharField()
    name = serializers.CharField(source="__str__")
    title = serializers.CharField(help_text="The game.")
    language = serializers.CharField()
    board = serializers.CharField()
    preset = serializers.CharField()
    system = serializers.CharField(source="formula.key")
    is_archived = serializers.BooleanField()
    game_count = serializers.IntegerField()
    last_played_at = Moment(allow_null=True)


class TierSerializer(Output):
    name = serializers.CharField()
    floor = serializers.FloatField()


class SettingSerializer(Output):
    name = serializers.CharField()
    description = serializers.CharField()
    value = serializers.JSONField(help_text="A number, or true or false.")


class RoleSerializer(Output):
    key = serializers.CharField(help_text="What replies call it. Requests may use its name too.")
    name = serializers.CharField(source="label")
    team = serializers.CharField(help_text="`town`, `mafia`, or `none` for the maniac.")
    is_key = serializers.BooleanField()


class RulesSerializer(Output):
    system = serializers.CharField()
    title = serializers.CharField()
    two_player = serializers.BooleanField(help_text="Each game is one player against another.")
    outcomes = serializers.ListField(child=serializers.CharField())
    roles = serializers.ListField(child=serializers.CharField())
    role_details = RoleSerializer(many=True)
    fates = serializers.ListField(child=serializers.CharField())
    settings = SettingSerializer(many=True)
    tiers = TierSerializer(many=True)


@extend_schema_field({"oneOf": [{"type": "boolean"}, {"type": "number"}, TEXT_SCHEMA]})
class SettingValue(Text):
    """It goes on as text, which is how the command line gives settings."""

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(str(data) if isinstance(data, bool) else data)


class NewLadderSerializer(Body):
    slug = Text("Its address.")
    preset = serializers.ChoiceField(list(PRESETS))
    title = Text("The game. Left out, it follows from the slug.", required=False)
    language = Text(required=False, allow_blank=True)
    board = Text(required=False, allow_blank=True)
    settings = serializers.DictField(
        child=SettingValue(max_length=LONGEST_SETTING, allow_blank=True),
        required=False,
        help_text="Those that differ from the preset's. Tiers are text: `Novice:0,Adept:1450`.",
    )


class Ladders(Endpoint):
    @reads("list_ladders", paged(LadderSerializer), PageQuery)
    def get(self, request: Request, query: Values) -> Values:
        """List the ladders."""
        return page_by_id(request, Ladder.objects.all(), query)

    @writes("create_ladder", LadderSerializer, NewLadderSerializer, status=201)
    def post(self, key: ApiKey, values: Values) -> Ladder:
        """Create a ladder.

        It takes an administrator's key, which can then write to the new ladder too.
        """
        require_administrator(key)
        require_any_ladder(key)
        try:
            ladder = create_ladder(**values, by=key)
        except Refusal as refusal:
            if refusal.field in values.get("settings", ()):
                refusal.field, refusal.seat = f"settings.{refusal.field}", None
            raise
        extend_key(key, ladder)
        return ladder


class OneLadder(Endpoint):
    @reads("get_ladder", LadderSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Ladder:
        """Get a ladder."""
        return ladder_at(slug)


class Rules(Endpoint):
    @reads("get_rules", RulesSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get a ladder's rules.

        Its settings and tiers, and the outcomes, roles and fates that its games can have.
        """
        ladder = ladder_at(slug)
        kind, formula = ladder.kind, ladder.formula
        return {
            "system": formula.key,
            "title": _(formula.title),
            "two_player": kind.two_player,
            "outcomes": kind.outcomes,
            "roles": kind.parts if kind.part is ROLE else [],
            "role_details": kind.roles if isinstance(kind, Mafia) else [],
            "fates": kind.parts if kind.part is FATE else [],
            "settings": [
                {"name": s.name, "description": _(s.label), "value": ladder.settings[s.name]}
                for s in ladder.rules.declared.values()
            ],
            "tiers": ladder.tiers,
        }


class LeaderboardQuery(PageQuery):
    cursor = Cursor(3)
    season = Text("A season's slug, or `current`. Without it, all time.", required=False)
    as_of = Until(required=False, help_text="The ladder at this time, or at the end of this day.")
    idle = serializers.BooleanField(default=False, help_text="List idle players too.")
    around = PlayerParameter("Puts that player in the middle of the page.", required=False)
    player = serializers.ListField(
        child=PlayerParameter(),
        required=False,
        max_length=MOST_FRIENDS,
        help_text="Lists only these players, such as somebody and their friends. Give it once for "
        "each: a slug, a name, `id:12` or `external_id:…`. Ranks stay those among everybody.",
    )
    offset = whole(default=0, help_text="How many players to skip.")


class LeaderboardSerializer(Page):
    count = serializers.IntegerField()
    pending = serializers.BooleanField(help_text="A recalculation is under way.")
    season = SeasonSerializer(allow_null=True)
    results = StandingSerializer(many=True)


def _cursor_at(leaderboard: Leaderboard, position: int) -> list[int]:
    """What the list is sorted by. The rating goes as its bits, which lose nothing."""
    group, below_zero, player_id = leaderboard.sort_key(position)
    return [group, int(np.float64(-below_zero).view(np.int64)), player_id]


def _sort_key(cursor: list[int]) -> tuple[int, float, int]:
    group, bits, player_id = cursor
    return group, -float(np.uint64(bits % 2**64).view(np.float64)), player_id


def _start(request: Request, leaderboard: Leaderboard, query: Values) -> int:
    if "cursor" in query:
        positions = range(len(leaderboard))
        return bisect_right(positions, _sort_key(query["cursor"]), key=leaderboard.sort_key)
    if "around" not in query:
        return int(query["offset"])
    player = player_asked_for(caller(request), query["around"], "around")
    row = leaderboard.row_of(player)
    if row is None or row.position is None:
        if leaderboard.season:
            raise Missing(_("%s has no rated game in this season.") % player, "around")
        raise Missing(_("%s has no rating on this ladder.") % player, "around")
    if row.position >= len(leaderboard):
        raise Missing(_("%s is idle. Add idle=true to list idle players.") % player, "around")
    return int(max(row.position - query["limit"] // 2, 0))


def _friends(request: Request, query: Values) -> list[int] | None:
    if "player" not in query:
        return None
    if "around" in query:
        raise Refusal(_("Give either “around” or “player”."), "around")
    return [
        player_asked_for(caller(request), text, f"player[{index}]").pk
        for index, text in enumerate(query["player"])
    ]


class Leaderboards(Endpoint):
    @reads("get_leaderboard", LeaderboardSerializer, LeaderboardQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get a ladder's leaderboard.

        Ranked players come first, then provisional ones, then idle ones if asked for.
        """
        ladder, wanted = ladder_at(slug), query.get("season", ALL_TIME)
        scope = Scope(ladder, None if wanted == ALL_TIME else season_at(ladder, wanted, "season"))
        leaderboard = Leaderboard(
            scope, with_idle=query["idle"], as_of=query.get("as_of"), among=_friends(request, query)
        )
        start = _start(request, leaderboard, query)
        stop = start + query["limit"]
        has_more = stop < len(leaderboard)
        return {
            "next": link_from(request, *_cursor_at(leaderboard, stop - 1)) if has_more else None,
            "count": len(leaderboard),
            "pending": ladder.stale_marks.exists(),
            "season": scope.season,
            "results": leaderboard[start:stop],
        }
