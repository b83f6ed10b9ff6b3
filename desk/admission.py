"""The administrator's say over who gets in."""

from secrets import token_urlsafe

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Refusal
from core.versions import bump_version
from matchmaking.matches import release
from players.models import Account, Club, Player
from players.sessions import end_sessions

INVITATION = "invitation"  # Where a session keeps the code that it came in by.


def is_invitation(club: Club, code: str) -> bool:
    return bool(club.invitation_code) and constant_time_compare(club.invitation_code, code)


def renew_invitation() -> None:
    """The old link stops working, even for those who have opened it."""
    _set_invitation(token_urlsafe(16))


def end_invitation() -> None:
    _set_invitation("")


def _set_invitation(code: str) -> None:
    with write_lock():
        Club.objects.update_or_create(defaults={"invitation_code": code})


def reset_path(account: Account) -> str:
    """The same single-use link that would otherwise go out by mail."""
    key = default_token_generator.make_token(account)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(account), key])


def set_active(account: Account, is_active: bool, *, by: Account) -> None:
    """A suspended account is signed out, and its player keeps their games."""
    with write_lock():
        _check_other(account, by)
        if Account.objects.filter(pk=account.pk, is_active=not is_active).exists():
            end_sessions(account)
        Account.objects.filter(pk=account.pk).update(is_active=is_active)
        if account.own_player and not is_active:
            release(account.own_player)


def set_administrator(account: Account, is_administrator: bool, *, by: Account) -> None:
    with write_lock():
        _check_other(account, by)
        Account.objects.filter(pk=account.pk).update(
            is_superuser=is_administrator, is_staff=is_administrator
        )


def _check_other(account: Account, by: Account) -> None:
    """Whoever acts stays an administrator, so the site is never left without one."""
    remaining = Account.objects.filter(pk=by.pk, is_superuser=True, is_active=True)
    if not remaining.exclude(pk=account.pk).exists():
        raise Refusal(_("Only another administrator can do that to your account."))


def unlink_player(account: Account) -> None:
    """Takes back a claim. The account can then choose or claim another player."""
    with write_lock():
        for player in Player.objects.filter(account=account):
            release(player)
            account.member_requests.filter(player=player).delete()
        Player.objects.filter(account=account).update(account=None)
        bump_version()
