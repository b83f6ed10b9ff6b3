"""From what a request calls something to the thing itself."""

from django.utils.translation import gettext as _

from core.refusals import Refusal, blaming
from ladder.actions.ladder_names import LadderNames
from ladder.actions.naming import NewName, Who, name_for
from ladder.models import ApiKey, Game, Ladder, Season
from ladder.seasons import season_called
from laureate.api.callers import require_ladder
from laureate.api.errors import Missing
from laureate.api.fields import Values
from players.lookup import find_name
from players.models import Name, Player
from tournaments.models import Tournament


def ladder_at(slug: str, field: str = "", refusal: type[Refusal] = Missing) -> Ladder:
    if ladder := Ladder.objects.filter(slug=slug).first():
        return ladder
    raise refusal(_("There is no ladder “%s”.") % slug, field)


def season_at(ladder: Ladder, slug: str, field: str = "") -> Season:
    if season := season_called(ladder, slug):
        return season
    raise Missing(_("This ladder has no season “%s”.") % slug, field)


def game_at(pk: int) -> Game:
    if game := Game.objects.with_seats().select_related("ladder").filter(pk=pk).first():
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


def player_asked_for(text: str, field: str) -> Player:
    """A parameter may hold a slug, or else any name."""
    if player := Player.objects.filter(slug=text).first():
        return player.survivor
    try:
        return find_name(text).player
    except Refusal as refusal:
        raise Missing(refusal.message, field) from None


def who(given: str | int, create: bool) -> Who:
    return NewName(given) if create and isinstance(given, str) else given


def name_given(
    given: str | int, field: str, key: ApiKey, ladder: Ladder, *, create: bool = False
) -> Name:
    with blaming(field):
        return name_for(who(given, create), by=key, on=LadderNames(ladder))


def own_ladder(key: ApiKey, values: Values) -> Ladder:
    """The ladder that a body names, which has to be one of the key's."""
    return require_ladder(key, ladder_at(values["ladder"], "ladder", Refusal))
