"""Who may change what. Every page and endpoint that writes asks here."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from ladder.models import ApiKey, Game, Ladder, Seat, StartingRating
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


def is_administrator(visitor: Visitor) -> bool:
    """A key is if its maker is. The command line, which makes the others, can do anything."""
    if isinstance(visitor, ApiKey):
        return visitor.created_by is None or is_administrator(visitor.created_by)
    return visitor.is_superuser


class Tie(NamedTuple):
    """Rows that make a ladder show or expect a player, and the paths from a row to both."""

    rows: QuerySet[Any]
    player: str = "player"
    ladder: str = "ladder"

    def of(self, player_ids: Collection[int]) -> QuerySet[Any]:
        return self.rows.filter(**{f"{self.player}__in": player_ids}).order_by()


Ties = Callable[[], Iterable[Tie]]
TIES: list[Ties] = []


def ties(find: Ties) -> Ties:
    """Marks a function that gives an app's ties."""
    TIES.append(find)
    return find


@ties
def _in_the_record() -> Iterator[Tie]:
    yield Tie(Game.objects.all(), "seats__player")
    yield Tie(Seat.objects.all(), "handover_name__player", "game__ladder")
    yield Tie(StartingRating.objects.all())


def _every_tie() -> Iterator[Tie]:
    return (tie for find in TIES for tie in find())


def ladders_of(player: Player) -> QuerySet[Ladder]:
    """Every ladder that a change to the player would reach. A void game counts too."""
    each = (Q(pk__in=tie.of([player.pk]).values(tie.ladder)) for tie in _every_tie())
    return Ladder.objects.filter(reduce(or_, each))


def changeable_players(visitor: Visitor, player_ids: Collection[int]) -> set[int]:
    """Changing a player takes the right to all of their ladders, and to one at least."""
    if isinstance(visitor, Account) and visitor.is_superuser:
        return set(player_ids)
    own = list(organised_by(visitor).values_list("pk", flat=True))
    if not own:
        return set()
    if not Ladder.objects.exclude(pk__in=own).exists():
        return set(player_ids)
    first, *others = (
        tie.of(player_ids).exclude(**{f"{tie.ladder}__in": own}).values_list(tie.player, flat=True)
        for tie in _every_tie()
    )
    return set(player_ids).difference(first.union(*others))


def may_change_player(visitor: Visitor, player: Player) -> bool:
    return bool(changeable_players(visitor, [player.pk]))
