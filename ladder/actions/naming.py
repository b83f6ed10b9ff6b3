"""From what a door calls somebody to the name that they play under."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.prepared import prepared
from core.refusals import Refusal, blaming
from ladder.actions.ladder_names import LadderNames
from ladder.actions.names import add_player_name
from ladder.actions.players import add_player
from ladder.external_ids import player_with_external_id
from ladder.kinds.drafts import SEAT_COLUMNS, SeatDraft
from ladder.models import Actor, Ladder
from players.enrolment import name_and_qualifier
from players.lookup import find_name, match_own_names
from players.models import Name, Player
from players.spelling import keys_like, tidy_name


class NewName(str):
    """A name that makes its player, if nobody has it."""


@dataclass(frozen=True)
class AccountId:
    """A player's `external_id`."""

    text: str
    name: str = ""  # As a `NewName`, it makes the player if nobody has the id.


Given = str | int | AccountId  # A number is a player's id.
Who = Name | Given


@dataclass(slots=True)
class UnresolvedSeat(SeatDraft):
    who: Who = ""
    character: str = ""


def seat_for(who: Who, character: str = "", **details: Any) -> SeatDraft:
    """Nothing is looked up or made until the game is submitted."""
    if isinstance(who, Name) and not character:
        owner = str(who.player)
        label = owner if who.kind == Name.Kind.MAIN else who.text
        return SeatDraft(who.player_id, who.pk, label=label, owner=owner, **details)
    return UnresolvedSeat(0, 0, who=who, character=character, **details)


def name_for(who: Who, character: str = "", *, by: Actor, on: LadderNames | None = None) -> Name:
    """A character that the player does not have yet becomes theirs.

    Text is taken for a character only `on` a ladder.
    """
    name = who if isinstance(who, Name) else _found(who, by, on)
    if not character:
        return name
    player = name.player
    with blaming("character"):
        keys = keys_like(tidy_name(character))
        if known := _own_names.first(player.pk, keys):
            known.player = player
            return known
        add_player_name(player, character, Name.Kind.CHARACTER, by=by)
    if on:
        on.forget()
    return player.names.filter(key__in=keys).earliest("pk")


@prepared
def _own_names(player_id: int, keys: set[str]) -> QuerySet[Name]:
    return Name.objects.filter(player=player_id, key__in=keys).order_by("pk")


def _newcomer(name: str, by: Actor, on: LadderNames | None, **details: Any) -> Name:
    if on:
        on.forget()
    with blaming("player"):
        return add_player(name, by=by, **details).main_name


def _found(who: Given, by: Actor, on: LadderNames | None) -> Name:
    if isinstance(who, AccountId):
        if player := by and player_with_external_id(by, who.text):
            return player.main_name
        if isinstance(who.name, NewName):
            return _newcomer(who.name, by, on, external_id=who.text)
        message = _(
            "No player that this key may write for has this account id. "
            "Add a new account at players/ first."
        )
        raise Refusal(message, "player")
    if isinstance(who, int):
        if player := Player.objects.filter(pk=who).first():
            return player.survivor.main_name
        raise Refusal(_("No player has the id %d.") % who, "player")
    if isinstance(who, NewName) and not (on.match if on else match_own_names)([who])[who]:
        name, qualifier = name_and_qualifier(who)
        return _newcomer(name, by, on, qualifier=qualifier)
    return on.find(who) if on else find_name(who, match_own_names)


class SeatResolver:
    """Looks each name up once, however many games it is in."""

    def __init__(self, ladder: Ladder, by: Actor) -> None:
        self.names = LadderNames(ladder)
        self.seen: set[str] = set()
        self.name_for = cache(partial(name_for, by=by, on=self.names))

    def resolve(self, seats: list[SeatDraft]) -> None:
        given = (seat.who for seat in seats if isinstance(seat, UnresolvedSeat))
        if texts := {who for who in given if isinstance(who, str)} - self.seen:
            self.names.expect(texts)
            self.seen |= texts
        for index, seat in enumerate(seats):
            if isinstance(seat, UnresolvedSeat):
                with blaming(seat=index):
                    name = self.name_for(seat.who, seat.character)
                seats[index] = seat_for(name, **details_of(seat))
        self.names.forget()
        self.names.joining.update(seat.player_id for seat in seats)


def details_of(seat: SeatDraft) -> dict[str, Any]:
    """All that a seat says besides who sat in it."""
    return {
        name: getattr(seat, name) for name in SEAT_COLUMNS if name not in ("player_id", "name_id")
    }
