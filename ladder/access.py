"""Who may change what. Every page and endpoint that writes asks here."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet

from core.prepared import prepared
from ladder.models import ApiKey, ExternalId, Game, Ladder, Seat, StartingRating
from players.models import Account, Player

Visitor = Account | ApiKey | AnonymousUser


def organised_by(visitor: Visitor) -> QuerySet[Ladder]:
    if isinstance(visitor, AnonymousUser):
        return Ladder.objects.none()
    if isinstance(visitor, ApiKey):
        return _ladders_of_key(visitor.pk)
    if not visitor.is_active:
        return Ladder.objects.none()
    return Ladder.objects.all() if visitor.is_superuser else visitor.ladders.all()


def _ladders_of_key(key_id: int) -> QuerySet[Ladder]:
    """A key can do no more than its maker still can."""
    organises = Q(created_by__is_superuser=True) | Q(created_by__ladders=OuterRef("pk"))
    is_backed = Q(created_by=None) | Q(organises, created_by__is_active=True)
    return Ladder.objects.filter(
        Exists(ApiKey.objects.filter(is_backed, pk=key_id, ladders=OuterRef("pk")))
    )


@prepared
def _ladder_ids_of_key(key_id: int) -> QuerySet[Ladder, Any]:
    return _ladders_of_key(key_id).values_list("pk")


def organised_ids(visitor: Visitor) -> list[int]:
    if isinstance(visitor, ApiKey):
        return [pk for (pk,) in _ladder_ids_of_key.rows(visitor.pk)]
    if isinstance(visitor, AnonymousUser) or not visitor.is_active:
        return []
    return [pk for (pk,) in _ladder_ids_of_account.rows(visitor.pk, every=visitor.is_superuser)]


@prepared
def _ladder_ids_of_account(account_id: int, *, every: bool) -> QuerySet[Ladder, Any]:
    return Ladder.objects.filter(Q() if every else Q(organisers=account_id)).values_list("pk")


def may_organise(visitor: Visitor, ladder: Ladder) -> bool:
    return ladder.pk in organised_ids(visitor)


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
    if not (own := organised_ids(visitor)):
        return set()
    is_limited = _other_ladder.rows(own)
    tied_elsewhere = _tied_to_other_ladders.rows(list(player_ids), own) if is_limited else []
    return set(player_ids).difference(pk for (pk,) in tied_elsewhere)


@prepared
def _other_ladder(own: list[int]) -> QuerySet[Ladder, Any]:
    return Ladder.objects.exclude(pk__in=own).values_list("pk")[:1]


@prepared
def _tied_to_other_ladders(player_ids: list[int], own: list[int]) -> QuerySet[Any]:
    first, *others = (
        tie.of(player_ids).exclude(**{f"{tie.ladder}__in": own}).values_list(tie.player)
        for tie in _every_tie()
    )
    return first.union(*others, _accounts_of_other_games(player_ids, own))


def _accounts_of_other_games(player_ids: list[int], own: list[int]) -> QuerySet[ExternalId, Any]:
    """From signing up, and so before any game, an account belongs to the key that gave its id."""
    givers = Ladder.objects.filter(api_keys=OuterRef("given_by"))
    ids = ExternalId.objects.filter(player__in=player_ids, is_current=True).order_by()
    return ids.filter(Exists(givers), ~Exists(givers.filter(pk__in=own))).values_list("player")


def may_change_player(visitor: Visitor, player: Player) -> bool:
    return bool(changeable_players(visitor, [player.pk]))
