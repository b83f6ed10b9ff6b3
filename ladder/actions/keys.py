"""API keys. Only a digest is stored, so a key is seen once, by whoever makes it."""

import hashlib
import secrets
from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _, ngettext

from core.prepared import prepared
from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.access import organised_by
from ladder.events.base import Audience, Event, Ref
from ladder.events.journal import changing
from ladder.models import ApiKey, Ladder
from players.models import Account
from players.spelling import tidy_name

LONGEST_KEY_NAME = 60
MARK = "lau_"  # Lets people and secret scanners tell what the key is for.
PREFIX_LENGTH = len(MARK) + 6


class KeyCreated(Event):
    action = "key.created"
    title = gettext_noop("Made the API key “%(key)s”")
    audience = Audience.ORGANISERS
    key: int

    def words(self) -> dict[str, object]:
        return {"key": Ref(ApiKey, self.key)}


class KeyRevoked(KeyCreated):
    action = "key.revoked"
    title = gettext_noop("Revoked the API key “%(key)s”")


class KeyBarred(KeyCreated):
    action = "key.barred"
    title = gettext_noop("Took the ladder off the API key “%(key)s”")


class KeyExtended(KeyCreated):
    action = "key.extended"
    title = gettext_noop("Put the ladder on the API key “%(key)s”")


def _digest(secret: str) -> str:
    # A key has 256 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()


def create_key(name: str, ladders: Collection[Ladder], *, by: Account | None) -> tuple[ApiKey, str]:
    """The stored key, and the secret that stands for it."""
    name = tidy_name(name)
    if len(name) > LONGEST_KEY_NAME:
        raise Refusal(
            ngettext(
                "A name needs from 1 to %d character.",
                "A name needs from 1 to %d characters.",
                LONGEST_KEY_NAME,
            )
            % LONGEST_KEY_NAME,
            "name",
        )
    if not ladders:
        raise Refusal(_("Choose at least one ladder."), "ladders")
    secret = MARK + secrets.token_hex(32)
    with changing(by) as journal:
        key = ApiKey.objects.create(
            name=name, prefix=secret[:PREFIX_LENGTH], digest=_digest(secret), created_by=by
        )
        key.ladders.set(ladders)
        journal.log(KeyCreated(key=key.pk), *ladders)
    return key, secret


def extend_key(key: ApiKey, ladder: Ladder) -> None:
    """For a ladder that the key has just made."""
    with changing(key) as journal:
        key.ladders.add(ladder)
        journal.log(KeyExtended(key=key.pk), ladder)


def key_for(secret: str) -> ApiKey | None:
    """The key that this secret stands for, unless it is revoked or its maker is suspended."""
    return _working_key.first(_digest(secret))


@prepared
def _working_key(digest: str) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(digest=digest, revoked_at=None).exclude(
        created_by__is_active=False
    )


def may_revoke(account: Account, key: ApiKey) -> bool:
    others = key.ladders.exclude(pk__in=organised_by(account))
    return account == key.created_by or not others.exists()


def revoke_key(key: ApiKey, *, by: Account | None) -> None:
    """Whoever may not revoke it takes their own ladders off it. The row stays, for the log."""
    with changing(by) as journal:
        working = ApiKey.objects.filter(pk=key.pk, revoked_at=None)
        if not working.exists():
            raise Conflict(_("The key “%s” has already been revoked.") % key)
        if by and not may_revoke(by, key):
            own = list(organised_by(by).filter(api_keys=key))
            key.ladders.remove(*own)
            journal.log(KeyBarred(key=key.pk), *own)
        else:
            working.update(revoked_at=timezone.now())
            journal.log(KeyRevoked(key=key.pk), *key.ladders.all())


def revoke_keys_made_by(account: Account) -> None:
    """Call this before deleting an account, or its keys would pass for the command's."""
    for key in ApiKey.objects.filter(created_by=account, revoked_at=None):
        revoke_key(key, by=None)


def keys_overseen_by(account: Account) -> QuerySet[ApiKey]:
    """Whoever organises a ladder sees every key that can write to it."""
    return ApiKey.objects.filter(Exists(organised_by(account).filter(api_keys=OuterRef("pk"))))
