from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from ladder.actions.names import add_player_name, remove_name
from ladder.actions.players import add_player, rename_player, set_ai
from ladder.models import ApiKey
from ladder.ratings.leaderboards import rows_for
from laureate.api.callers import require_any_ladder, require_player
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing
from laureate.api.fields import Body, Output, Text, Values, whole
from laureate.api.paging import PageQuery, page_by_id, paged
from laureate.api.resources.replies import PlayerSerializer, StandingSerializer
from laureate.api.retries import MentionField
from players.lookup import match_names, player_at
from players.models import Name, Player
from players.spelling import LONGEST_NAME


class NameSerializer(Output):
    id = serializers.IntegerField()
    name = MentionField()
    kind = serializers.ChoiceField(Name.Kind.values)


class RatingSerializer(StandingSerializer):
    player = None  # type: ignore[assignment]
    ladder = serializers.CharField(source="ladder.slug")


class ProfileSerializer(PlayerSerializer):
    names = serializers.SerializerMethodField()
    ratings = serializers.SerializerMethodField(help_text="The ladder with most games first.")

    @extend_schema_field(NameSerializer(many=True))
    def get_names(self, player: Player) -> object:
        return NameSerializer(player.names.order_by("pk"), many=True).data

    @extend_schema_field(RatingSerializer(many=True))
    def get_ratings(self, player: Player) -> object:
        return RatingSerializer(rows_for(player), many=True).data


class PlayerQuery(PageQuery):
    name = Text("A whole name, alias or character. Namesakes are all listed.", required=False)
    search = Text("Part of any name, whatever its case and accents.", required=False)
    id = whole(required=False, help_text="A merged player's id finds who they became.")
    is_ai = serializers.BooleanField(required=False)


class NewPlayerSerializer(Body):
    name = Text(max_length=LONGEST_NAME)
    qualifier = Text(
        "Tells namesakes apart.", max_length=LONGEST_NAME, required=False, allow_blank=True
    )
    is_ai = serializers.BooleanField(required=False, help_text="An AI's games are unrated.")


class PlayerChangeSerializer(NewPlayerSerializer):
    name = Text("The old name stays as an alias.", max_length=LONGEST_NAME, required=False)


class NewNameSerializer(Body):
    name = Text(max_length=LONGEST_NAME)
    kind = serializers.ChoiceField([Name.Kind.ALIAS.value, Name.Kind.CHARACTER.value])


def _matching(query: Values) -> QuerySet[Player]:
    players = Player.objects.current()
    if name := query.get("name"):
        players = players.filter(pk__in=[bearer.player_id for bearer in match_names([name])[name]])
    if "search" in query:
        players = players.search(query["search"])
    if "id" in query:
        found = Player.objects.filter(pk=query["id"])
        players = players.filter(pk__in=[player.survivor.pk for player in found])
    return players.filter(is_ai=query["is_ai"]) if "is_ai" in query else players


class Players(Endpoint):
    @reads("list_players", paged(PlayerSerializer), PlayerQuery)
    def get(self, request: Request, query: Values) -> Values:
        """List players, or find them by any name."""
        return page_by_id(request, _matching(query), query)

    @writes("create_player", ProfileSerializer, NewPlayerSerializer, status=201)
    def post(self, key: ApiKey, values: Values) -> Player:
        """Add a player or an AI."""
        require_any_ladder(key)
        return add_player(**values, by=key)


class OnePlayer(Endpoint):
    @reads("get_player", ProfileSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Player:
        """Get a player, with their names and ratings.

        A slug from before a rename or a merge still works.
        """
        return player_at(slug)

    @writes("change_player", ProfileSerializer, PlayerChangeSerializer)
    def patch(self, key: ApiKey, values: Values, slug: str) -> Player:
        """Rename a player, or say whether they are an AI.

        The key has to be for every ladder that the player has played on.
        """
        player = require_player(key, player_at(slug))
        name, qualifier = values.get("name", player.name), values.get("qualifier", player.qualifier)
        if (name, qualifier) != (player.name, player.qualifier):
            rename_player(player, name, qualifier=qualifier, by=key)
        if values.get("is_ai", player.is_ai) != player.is_ai:
            set_ai(player, values["is_ai"], by=key)
        return Player.objects.get(pk=player.pk)


class Names(Endpoint):
    @writes("add_name", ProfileSerializer, NewNameSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Player:
        """Give a player an alias or a character."""
        player = require_player(key, player_at(slug))
        add_player_name(player, values["name"], values["kind"], by=key)
        return player


class OneName(Endpoint):
    @writes("remove_name", None)
    def delete(self, key: ApiKey, values: Values, slug: str, id: int) -> None:
        """Remove an alias or a character.

        Its games stay with the player.
        """
        player = require_player(key, player_at(slug))
        name = player.names.filter(pk=id).first()
        if name is None:
            raise Missing(_("%s has no name with this id.") % player)
        remove_name(name, by=key)
