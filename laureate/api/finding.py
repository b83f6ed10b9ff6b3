"""From what a request calls something to the thing itself."""

import re
from collections.abc import Sequence

from django.db.models import QuerySet
from django.urls.converters import SlugConverter, StringConverter
from django.utils.translation import gettext as _

from core.counters import LARGEST_ID
from core.prepared import prepared
from core.refusals import Refusal, blaming
from ladder.actions.ladder_names import LadderNames
from ladder.actions.naming import AccountId, Given, NewName, Who, name_for
from ladder.external_ids import player_with_external_id
from ladder.models import ApiKey, Game, Ladder, Season
from ladder.models.game import game_numbered
from ladder.seasons import season_called
from laureate.api.callers import Caller, require_ladder
from laureate.api.errors import Missing
from laureate.api.fields import BY_EXTERNAL_ID, BY_ID, Values
from players.lookup import find_name, match_names, player_once_at
from players.models import Name, Player
from players.spelling import UNSTORABLE
from tournaments.models import Tournament


@prepared
def _ladder(slug: str) -> QuerySet[Ladder]:
    return Ladder.objects.filter(slug=slug)


def ladder_at(slug: str, field: str = "", refusal: type[Refusal] = Missing) -> Ladder:
    if ladder := _ladder.first(slug):
        return ladder
    raise refusal(_("There is no ladder “%s”.") % slug, field)


def season_at(ladder: Ladder, slug: str, field: str = "") -> Season:
    if season := season_called(ladder, slug):
        return season
    raise Missing(_("This ladder has no season “%s”.") % slug, field)


def game_at(pk: int) -> Game:
    if pk <= LARGEST_ID and (game := game_numbered.first(pk)):
        return game
    raise Missing(_("There is no game %d.") % pk)


def tournament_at(slug: str, field: str = "") -> Tournament:
    if tournament := Tournament.objects.select_related("ladder").filter(slug=slug).first():
        return tournament
    raise Missing(_("There is no tournament “%s”.") % slug, field)


def own_tournament(key: ApiKey, slug: str) -> Tournament:
    tournament = tournament_at(slug)
    require_ladder(key, tournament.ladder)
    return tournament


class PlayerAddress(StringConverter):
    """The part of a path that names a player. An external id may hold slashes."""

    regex = f"{BY_EXTERNAL_ID}(?s:.+?)|(?:{BY_ID})?{SlugConverter.regex}"


def player_at(key: Caller, address: str, field: str = "") -> Player:
    """A slug, `id:12` or `external_id:…`. A bare number is an id unless it is somebody's slug."""
    if address.startswith(BY_EXTERNAL_ID):
        text = address.removeprefix(BY_EXTERNAL_ID)
        if player := key and not UNSTORABLE.search(text) and player_with_external_id(key, text):
            return player
        raise Missing(_("No player that this key may write for has this account id."), field)
    if player := player_once_at(address) or player_numbered(address.removeprefix(BY_ID)):
        return player
    message = _("No player has this address. Before an id of your own, write “external_id:”.")
    raise Missing(message, field)


def player_numbered(text: str) -> Player | None:
    is_number = re.fullmatch("[1-9][0-9]{0,9}", text)
    player = Player.objects.filter(pk=int(text)).first() if is_number else None
    return player.survivor if player else None


def player_asked_for(key: Caller, text: str, field: str) -> Player:
    """A parameter may hold any name too, which comes after a slug and before a bare id."""
    if text.startswith((BY_ID, BY_EXTERNAL_ID)):
        return player_at(key, text, field)
    if player := Player.objects.filter(slug=text).first():
        return player.survivor
    if text.isdigit() and not match_names([text])[text]:
        return player_at(key, text, field)
    try:
        return find_name(text).player
    except Refusal as refusal:
        raise Missing(refusal.message, field) from None


def who(given: Given, create: bool) -> Who:
    if create and isinstance(given, AccountId) and given.name:
        return AccountId(given.text, NewName(given.name))
    return NewName(given) if create and isinstance(given, str) else given


def name_given(
    given: Given, field: str, key: ApiKey, ladder: Ladder, *, create: bool = False
) -> Name:
    with blaming(field):
        return name_for(who(given, create), by=key, on=LadderNames(ladder))


def players_given(
    given: Sequence[Given], field: str, key: ApiKey, ladder: Ladder, *, create: bool = False
) -> list[Player]:
    return [
        name_given(each, f"{field}[{index}]", key, ladder, create=create).player
        for index, each in enumerate(given)
    ]


def player_in(values: Values, key: ApiKey, ladder: Ladder, field: str = "player") -> Player:
    create = values.get("create_players", False)
    return name_given(values[field], field, key, ladder, create=create).player


def own_ladder(key: ApiKey, values: Values) -> Ladder:
    """The ladder that a body names, which has to be one of the key's."""
    return require_ladder(key, ladder_at(values["ladder"], "ladder", Refusal))
