"""How a member can sign in: with a password, a code by mail, or an outside account."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Refusal
from core.words import gettext_noop
from ladder.events.base import Audience, Event, Ref
from ladder.events.journal import changing
from players.models import Account


class OutsideAccountEvent(Event):
    audience = Audience.ORGANISERS
    account: int
    provider: str

    def words(self) -> dict[str, object]:
        account = Ref(Account, self.account, _("an account since closed"))
        return {"account": account, "provider": provider_name(self.provider)}


class OutsideAccountLinked(OutsideAccountEvent):
    action = "account.linked"
    title = gettext_noop("Linked %(provider)s to the account %(account)s")


class OutsideAccountUnlinked(OutsideAccountEvent):
    action = "account.unlinked"
    title = gettext_noop("Unlinked %(provider)s from the account %(account)s")


def providers() -> dict[str, str]:
    """The names of those that are set up, by the id that their accounts are stored under."""
    apps = (provider["APP"] for provider in settings.SOCIALACCOUNT_PROVIDERS.values())
    return {app["provider_id"]: app["name"] for app in apps}


def provider_name(provider: str) -> str:
    """Accounts outlast the settings of their provider."""
    return providers().get(provider, provider)


def outside_accounts(account: Account) -> QuerySet[SocialAccount]:
    linked: QuerySet[SocialAccount] = SocialAccount.objects.filter(user=account)
    return linked.order_by("pk")


def usable_outside_accounts(account: Account) -> QuerySet[SocialAccount]:
    return outside_accounts(account).filter(provider__in=providers())


def confirmed_address(account: Account) -> str:
    """Where the site can send mail that only this member reads, or "" if it cannot."""
    if not settings.EMAIL_URL:
        return ""
    confirmed = EmailAddress.objects.filter(user=account, verified=True).order_by("-primary", "-pk")
    return confirmed.values_list("email", flat=True).first() or ""


def can_sign_in(account: Account) -> bool:
    return bool(
        account.has_usable_password()
        or confirmed_address(account)
        or usable_outside_accounts(account).exists()
    )


def log_link(linked: SocialAccount) -> None:
    """allauth has stored it."""
    with changing(linked.user, privately=True) as journal:
        journal.log(OutsideAccountLinked(account=linked.user_id, provider=linked.provider))


def unlink_outside_account(account: Account, provider: str, *, by: Account) -> None:
    """Only the administrator, who can make a reset link, may take away the last way in."""
    with write_lock():
        if not outside_accounts(account).filter(provider=provider).delete()[0]:
            return
        if by == account and not can_sign_in(account):
            raise Refusal(_("That is your only way to sign in. Add another first."))
        with changing(by, privately=True) as journal:
            journal.log(OutsideAccountUnlinked(account=account.pk, provider=provider))


def unlink_if_unconfirmed(account: Account) -> None:
    """After a reset of the password.

    Whoever typed somebody else's address must not keep a way into the account that its real owner
    has just taken over by mail.
    """
    if settings.EMAIL_URL and account.email and not confirmed_address(account):
        for linked in outside_accounts(account):
            unlink_outside_account(account, linked.provider, by=account)
