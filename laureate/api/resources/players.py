from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Conflict
from desk.erasing import erase_player
from ladder.actions.external_ids import set_external_id
from ladder.actions.names import add_player_name, remove_name
from ladder.actions.players import add_player, rename_player, set_ai
from ladder.external_ids import player_with_external_id
from ladder.models import ApiKey
from laureate.api.callers import (
    Caller,
    caller,
    require_administrator,
    require_any_ladder,
    require_player,
)
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing
from laureate.api.fields import OPTIONAL, AccountIdField, Body, Text, Values, whole
from laureate.api.finding import player_at, player_numbered
from laureate.api.paging import PageQuery, page_by_id, paged
from laureate.api.resources.profiles import (
    FullProfileSerializer,
    Joined,
    ProfileSerializer,
    full_profile,
)
from laureate.api.resources.replies import PlayerSerializer
from players.lookup import match_names
from players.models import Name, Player
from players.spelling import LONGEST_NAME


class PlayerQuery(PageQuery):
    name = Text("A whole name, alias or character. Namesakes are all listed.", required=False)
    search = Text("Part of any name, whatever its case and accents.", required=False)
    id = whole(required=False, help_text="A merged player's id finds who they became.")
    external_id = Text("Exact. It takes a key that may write for the player.", required=False)
    is_ai = serializers.BooleanField(required=False)


class NewPlayerSerializer(Body):
    name = Text(max_length=LONGEST_NAME)
    qualifier = Text(
        "Tells namesakes apart.", max_length=LONGEST_NAME, required=False, allow_blank=True
    )
    is_ai = serializers.BooleanField(required=False, help_text="An AI's games are unrated.")
    external_id = AccountIdField(
        "Your own id, unique on the site. Players who have one may share a name.", **OPTIONAL
    )


class PlayerChangeSerializer(NewPlayerSerializer):
    name = Text("The old name stays as an alias.", max_length=LONGEST_NAME, required=False)


class NewNameSerializer(Body):
    name = Text(max_length=LONGEST_NAME)
    kind = serializers.ChoiceField([Name.Kind.ALIAS.value, Name.Kind.CHARACTER.value])


def _matching(key: Caller, query: Values) -> QuerySet[Player]:
    players = Player.objects.current()
    if name := query.get("name"):
        players = players.filter(pk__in=[bearer.player_id for bearer in match_names([name])[name]])
    if "search" in query:
        players = players.search(query["search"])
    if "external_id" in query:
        holder = key and player_with_external_id(key, query["external_id"])
        players = players.filter(pk=holder.pk) if holder else players.none()
    if "id" in query:
        found = Player.objects.filter(pk=query["id"])
        players = players.filter(pk__in=[player.survivor.pk for player in found])
    return players.filter(is_ai=query["is_ai"]) if "is_ai" in query else players


class Players(Endpoint):
    @reads("list_players", paged(PlayerSerializer), PlayerQuery)
    def get(self, request: Request, query: Values) -> Values:
        """List players, or find them by any name."""
        return page_by_id(request, _matching(caller(request), query), query)

    @writes("create_player", ProfileSerializer, NewPlayerSerializer, status=201)
    def post(self, key: ApiKey, values: Values) -> Player:
        """Add a player or an AI."""
        require_any_ladder(key)
        external_id = values.pop("external_id", None) or ""
        return add_player(**values, external_id=external_id, by=key)


class OnePlayer(Endpoint):
    @reads("get_player", FullProfileSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Joined:
        """Get a player, with all that their profile shows.

        Games and the graph are in their history. Wherever an address names a player, it takes a
        slug, even from before a rename or a merge, or `id:12`, or `external_id:…`.
        """
        return full_profile(player_at(caller(request), slug))

    @writes("change_player", ProfileSerializer, PlayerChangeSerializer)
    def patch(self, key: ApiKey, values: Values, slug: str) -> Player:
        """Rename a player, change their external id, or say whether they are an AI.

        The key has to be for every ladder that the player has played on.
        """
        player = require_player(key, player_at(key, slug))
        if "external_id" in values:  # First, since it lets the player share their new name.
            set_external_id(player, values["external_id"] or "", by=key)
        name, qualifier = values.get("name", player.name), values.get("qualifier", player.qualifier)
        if (name, qualifier) != (player.name, player.qualifier):
            rename_player(player, name, qualifier=qualifier, by=key)
        if values.get("is_ai", player.is_ai) != player.is_ai:
            set_ai(player, values["is_ai"], by=key)
        return Player.objects.get(pk=player.pk)

    @writes("erase_player", None)
    def delete(self, key: ApiKey, values: Values, slug: str) -> None:
        """Erase a player for good.

        Their games stay, under an anonymous name. It takes an administrator's key, for every
        ladder that the player is on. A member with an account on the site has to ask there.
        """
        require_administrator(key)
        player = require_player(key, player_at(key, slug))
        if {player_numbered(slug), player_with_external_id(key, slug)} - {None, player}:
            message = _("This could mean two players. Put “id:” or “external_id:” before an id.")
            raise Conflict(message)
        if not player.is_erased:
            erase_player(player, by=key)


class Names(Endpoint):
    @writes("add_name", ProfileSerializer, NewNameSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Player:
        """Give a player an alias or a character."""
        player = require_player(key, player_at(key, slug))
        add_player_name(player, values["name"], values["kind"], by=key)
        return player


class OneName(Endpoint):
    @writes("remove_name", None)
    def delete(self, key: ApiKey, values: Values, slug: str, id: int) -> None:
        """Remove an alias or a character.

        Its games stay with the player.
        """
        player = require_player(key, player_at(key, slug))
        name = player.names.filter(pk=id).first()
        if name is None:
            raise Missing(_("%s has no name with this id.") % player)
        remove_name(name, by=key)
