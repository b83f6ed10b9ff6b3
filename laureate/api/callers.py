"""Who is calling, and what they may do."""

from typing import Any

from django.contrib.auth import get_user
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from ladder.access import is_administrator, may_change_player, may_organise, organised_by
from ladder.actions.keys import key_for
from ladder.models import ApiKey, Ladder
from laureate.web.middleware import club_of
from players.models import Player

Caller = ApiKey | None


def _secret(request: HttpRequest) -> str | None:
    scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def key_of(request: HttpRequest) -> ApiKey | None:
    secret = _secret(request)
    return key_for(secret) if secret else None


def caller(request: Request) -> Caller:
    return request.auth if isinstance(request.auth, ApiKey) else None


class BearerKey(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey] | None:
        if _secret(request) is None:
            return None  # A proxy in front of the site may be using another scheme.
        if key := key_of(request):
            return None, key
        raise exceptions.AuthenticationFailed(_("This key is unknown, revoked or suspended."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyUnlessPublic(permissions.BasePermission):
    """A session can only ever read, so the API needs no CSRF check."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.auth or request.method == "OPTIONS":
            return True
        if request.method not in permissions.SAFE_METHODS:
            if request.method not in view.allowed_methods:
                return True  # It is about to be told so.
            raise exceptions.NotAuthenticated(_("Send a key, as “Authorization: Bearer KEY”."))
        if club_of(request).members_only and not get_user(request).is_authenticated:
            raise exceptions.NotAuthenticated(
                _("This site is for members. Send a key, or sign in.")
            )
        return True


def require_key(request: Request) -> ApiKey:
    """For a read of what is not public."""
    if key := caller(request):
        return key
    raise exceptions.NotAuthenticated(_("Send a key, as “Authorization: Bearer KEY”."))


def require_ladder(key: ApiKey, ladder: Ladder) -> Ladder:
    if not may_organise(key, ladder):
        raise exceptions.PermissionDenied(_("This key cannot write to %s.") % ladder)
    return ladder


def require_any_ladder(key: ApiKey) -> None:
    if not organised_by(key).exists():
        raise exceptions.PermissionDenied(_("This key can no longer write to any ladder."))


def require_administrator(key: ApiKey) -> None:
    if not is_administrator(key):
        raise exceptions.PermissionDenied(_("This takes a key that an administrator has made."))


def require_player(key: ApiKey, player: Player) -> Player:
    require_any_ladder(key)
    if not may_change_player(key, player):
        message = _("%s also plays on a ladder that this key cannot write to.")
        raise exceptions.PermissionDenied(message % player)
    return player
