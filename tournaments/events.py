from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from django.utils.translation import gettext as _, ngettext
from django_stubs_ext import StrOrPromise

from core.refusals import Conflict
from core.words import gettext_noop
from ladder.events.base import Difference, Event, Ref, column_differences
from ladder.models import BaseTournament
from players.models import Player
from tournaments.models import Tournament
from tournaments.tiebreaks import TIE_BREAKS

MOST_NAMED = 3  # A longer list of players is only counted.


def stored_tournament(pk: int) -> Tournament:
    """For an undo."""
    if found := Tournament.objects.select_related("ladder").filter(pk=pk).first():
        return found
    raise Conflict(_("That tournament no longer exists."))


class TournamentEvent(Event):
    title_for_rounds: ClassVar[str] = ""  # If it can be about several.
    tournament: int
    players: Sequence[int] = ()
    round: int | None = None
    last_round: int | None = None

    def about(self) -> Iterable[int]:
        return self.players

    def words(self) -> dict[str, object]:
        count = len(self.players)
        return {
            "tournament": Ref(BaseTournament, self.tournament, _("a tournament since deleted")),
            "round": self.round,
            "last": self.last_round,
            "players": [Ref(Player, pk, _("a player")) for pk in self.players]
            if count <= MOST_NAMED
            else ngettext("%d player", "%d players", count) % count,
        }

    def wording(self) -> StrOrPromise:
        spans_rounds = self.title_for_rounds and self.last_round not in (None, self.round)
        return _(self.title_for_rounds) if spans_rounds else super().wording()

    def public_form(self) -> dict[str, Any]:
        return {"tournament": self.tournament, "round": self.round}


class TournamentCreated(TournamentEvent):
    action = "tournament.created"
    title = gettext_noop("Created the tournament %(tournament)s")


class TournamentEdited(TournamentEvent):
    action = "tournament.edited"
    title = gettext_noop("Edited %(tournament)s")
    before: dict[str, Any]
    after: dict[str, Any]

    def differences(self) -> Iterable[Difference]:
        return column_differences(Tournament, _in_words(self.before), _in_words(self.after))


def _in_words(details: dict[str, Any]) -> dict[str, Any]:
    if "tie_breaks" not in details:
        return details
    names = ", ".join(str(TIE_BREAKS[key].name) for key in details["tie_breaks"])
    return details | {"tie_breaks": names or _("The usual ones")}


class TournamentDeleted(TournamentEvent):
    action = "tournament.deleted"
    title = gettext_noop("Deleted the tournament %(name)s")
    name: str
    parent: int | None = None  # The event that it was a part of.

    def words(self) -> dict[str, object]:
        return {"name": self.name}


class PlayersEntered(TournamentEvent):
    action = "tournament.entered"
    title = gettext_noop("Entered %(players)s in %(tournament)s")


class PlayerWithdrawn(TournamentEvent):
    action = "tournament.withdrawn"
    title = gettext_noop("Withdrew %(players)s from %(tournament)s")


class RoundPaired(TournamentEvent):
    action = "tournament.paired"
    title = gettext_noop("Paired round %(round)s of %(tournament)s")
    title_for_rounds = gettext_noop("Paired rounds %(round)s to %(last)s of %(tournament)s")


class BoardsChanged(TournamentEvent):
    action = "tournament.pairings_changed"
    title = gettext_noop("Paired round %(round)s of %(tournament)s by hand")


class RoundUnpaired(TournamentEvent):
    action = "tournament.unpaired"
    title = gettext_noop("Took back the pairings of %(tournament)s from round %(round)s on")


class ByesGiven(TournamentEvent):
    action = "tournament.byes"
    title = gettext_noop("Gave a bye to %(players)s in round %(round)s of %(tournament)s")
