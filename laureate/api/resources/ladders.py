from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from ladder.kinds.conquest import FATE
from ladder.kinds.mafia import ROLE
from ladder.models import Ladder
from laureate.api.endpoints import Endpoint, reads
from laureate.api.fields import Moment, Output, Values
from laureate.api.finding import ladder_at
from laureate.api.paging import PageQuery, page_by_id, paged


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


class RulesSerializer(Output):
    system = serializers.CharField()
    title = serializers.CharField()
    two_player = serializers.BooleanField(help_text="Only such ladders have a queue.")
    outcomes = serializers.ListField(child=serializers.CharField())
    roles = serializers.ListField(child=serializers.CharField())
    fates = serializers.ListField(child=serializers.CharField())
    settings = SettingSerializer(many=True)
    tiers = TierSerializer(many=True)


class Ladders(Endpoint):
    @reads("list_ladders", paged(LadderSerializer), PageQuery)
    def get(self, request: Request, query: Values) -> Values:
        """List the ladders."""
        return page_by_id(request, Ladder.objects.all(), query)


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
            "fates": kind.parts if kind.part is FATE else [],
            "settings": [
                {"name": s.name, "description": _(s.label), "value": ladder.settings[s.name]}
                for s in ladder.rules.declared.values()
            ],
            "tiers": ladder.tiers,
        }
