"""Who may change what. Every page and endpoint that writes asks here."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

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


def account_of(request: HttpRequest) -> Account:
    """The signed-in account, for views behind `login_required`."""
    if not isinstance(request.user, Account):
        raise PermissionDenied(_("Sign in first."))
    return request.user


def require_organiser(request: HttpRequest, ladder: Ladder) -> Account:
    if not may_organise(request.user, ladder):
        raise PermissionDenied(_("Only the organisers of %s can do this.") % ladder)
    return account_of(request)


def require_any_organiser(request: HttpRequest) -> Account:
    account = account_of(request)
    if not (account.is_superuser or account.ladders.exists()):
        raise PermissionDenied(_("Only organisers can do this."))
    return account


def require_administrator(request: HttpRequest) -> Account:
    if not account_of(request).is_superuser:
        raise PermissionDenied(_("Only the site’s administrator can do this."))
    return account_of(request)


def organised_ladder(request: HttpRequest, slug: str) -> Ladder:
    ladder = get_object_or_404(Ladder, slug=slug)
    require_organiser(request, ladder)
    return ladder
