"""From what a request calls something to the thing itself."""

from django.utils.translation import gettext as _

from ladder.models import Game, Ladder
from laureate.api.errors import Missing, blaming
from players.enrolment import find_or_create_name
from players.lookup import find_name
from players.models import Name, Player
from players.refusals import Refusal
from tournaments.models import Tournament


def ladder_at(slug: str, field: str = "", refusal: type[Refusal] = Missing) -> Ladder:
    if ladder := Ladder.objects.filter(slug=slug).first():
        return ladder
    raise refusal(_("There is no ladder “%s”.") % slug, field)


def game_at(pk: int) -> Game:
    if game := Game.objects.with_seats().select_related("ladder").filter(pk=pk).first():
        return game
    raise Missing(_("There is no game %d.") % pk)


def tournament_at(slug: str, field: str = "") -> Tournament:
    if tournament := Tournament.objects.select_related("ladder").filter(slug=slug).first():
        return tournament
    raise Missing(_("There is no tournament “%s”.") % slug, field)


def player_asked_for(text: str, field: str) -> Player:
    """A parameter may hold a slug, or else any name."""
    if player := Player.objects.filter(slug=text).first():
        return player.survivor
    try:
        return find_name(text).player
    except Refusal as refusal:
        raise Missing(refusal.message, field) from None


def name_given(given: str | int, field: str = "player", *, create: bool = False) -> Name:
    """The name that a body gives, or the main name of the player whose id it gives."""
    with blaming(field):
        if isinstance(given, str):
            return find_or_create_name(given) if create else find_name(given)
        player = Player.objects.filter(pk=given).first()
        if player is None:
            raise Refusal(_("No player has the id %d.") % given)
        return player.survivor.main_name
