"""Who may change what. Every page and endpoint that writes asks here."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from ladder.models import ApiKey, Game, Ladder, Seat
from players.models import Account, Player

Visitor = Account | ApiKey | AnonymousUser


def organised_by(visitor: Visitor) -> QuerySet[Ladder]:
    if isinstance(visitor, AnonymousUser):
        return Ladder.objects.none()
    if isinstance(visitor, ApiKey):  # A key can do no more than its maker still can.
        maker, own = visitor.created_by, visitor.ladders.all()
        return own.filter(pk__in=organised_by(maker).values("pk")) if maker else own
    if not visitor.is_active:
        return Ladder.objects.none()
    return Ladder.objects.all() if visitor.is_superuser else visitor.ladders.all()


def may_organise(visitor: Visitor, ladder: Ladder) -> bool:
    return visitor.pk is not None and organised_by(visitor).filter(pk=ladder.pk).exists()


Ties = Callable[[Player], Iterable[QuerySet[Any, Any]]]
TIES: list[Ties] = []


def ties(find: Ties) -> Ties:
    """Marks a function that gives, as queries, the ids of ladders that show or expect a player."""
    TIES.append(find)
    return find


@ties
def _in_the_record(player: Player) -> Iterator[QuerySet[Any, Any]]:
    yield Game.objects.played_by(player).values("ladder")
    yield Seat.objects.filter(handover_name__in=player.names.all()).values("game__ladder")
    yield player.starts.values("ladder")


def ladders_of(player: Player) -> QuerySet[Ladder]:
    """Every ladder that a change to the player would reach. A void game counts too."""
    each = (Q(pk__in=ids) for find in TIES for ids in find(player))
    return Ladder.objects.filter(reduce(or_, each))


def may_change_player(visitor: Visitor, player: Player) -> bool:
    """That takes the right to all of their ladders, and to one at least."""
    if isinstance(visitor, Account) and visitor.is_superuser:
        return True
    own = organised_by(visitor)
    return own.exists() and not ladders_of(player).exclude(pk__in=own.values("pk")).exists()
