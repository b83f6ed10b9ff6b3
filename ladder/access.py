"""Who may change what. Every page and endpoint that writes asks here."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet

from ladder.models import ApiKey, Game, Ladder, StartingRating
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


def ladders_of(player: Player) -> QuerySet[Ladder]:
    """Every ladder on which the player has a game, void or not, or a starting rating."""
    played = Game.objects.played_by(player).values("ladder")
    seeded = StartingRating.objects.filter(player=player, ladder=OuterRef("pk"))
    return Ladder.objects.filter(Q(pk__in=played) | Exists(seeded))


def may_change_player(visitor: Visitor, player: Player) -> bool:
    """That takes the right to every ladder they have played on, and to one at least."""
    if isinstance(visitor, Account) and visitor.is_superuser:
        return True
    own = organised_by(visitor)
    return own.exists() and not ladders_of(player).exclude(pk__in=own.values("pk")).exists()
