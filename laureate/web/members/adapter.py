"""Where the site departs from allauth's defaults."""

import logging
import time
from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from allauth.account.forms import (
    AddEmailForm,
    LoginForm,
    RequestLoginCodeForm,
    ResetPasswordKeyForm,
    SignupForm,
)
from allauth.account.utils import filter_users_by_email
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.core.validators import RegexValidator
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _, gettext_lazy

from desk.admission import INVITATION, is_invitation
from desk.sign_in_methods import confirmed_address, unlink_if_unconfirmed, usable_outside_accounts
from laureate.web.middleware import club_of
from players.models import Account

logger = logging.getLogger(__name__)

CONFIRMATION_SENT = "account/messages/email_confirmation_sent.txt"
CODE_SENT = "account/messages/login_code_sent.txt"
# Without an @, because others can see a username, and must never see an e-mail address.
USERNAME_VALIDATORS = [
    RegexValidator(
        r"^[\w.-]+\Z",
        gettext_lazy("Use only letters, digits, full stops, hyphens and underscores."),
    )
]


class SignInForm(LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.EMAIL_URL:
            self.fields["login"].label = _("Username or e-mail address")


class SignUpForm(SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Whoever has played here before gets the form back with a question about their name.
        for name in ("password1", "password2"):
            self.fields[name].widget.render_value = True


class NewAddressForm(AddEmailForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """allauth would take another account's address, and then send it no reset mail."""
        address: str = super().clean_email()
        if any(holder != self.user for holder in filter_users_by_email(address)):
            raise ClubAdapter().validation_error("email_taken")
        return address


class RequestCodeForm(RequestLoginCodeForm):  # type: ignore[misc]
    _user: Account | None

    def clean_email(self) -> str:
        """allauth would let in whoever reads an address that a member has merely typed."""
        address: str = super().clean_email()
        if self._user and confirmed_address(self._user) != address.lower():
            self._user = None
        return address


class NewPasswordForm(ResetPasswordKeyForm):  # type: ignore[misc]
    def save(self) -> None:
        super().save()
        unlink_if_unconfirmed(self.user)


class ClubAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        club = club_of(request)
        return club.open_signup or is_invitation(club, request.session.get(INVITATION, ""))

    def format_email_subject(self, subject: str) -> str:
        return f"[{club_of(self.request)}] {subject}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"name": club_of(self.request).name, "domain": self.request.get_host()}
        try:
            super().send_mail(template_prefix, email, context | {"current_site": site})
        except OSError as error:
            logger.error("The mail server took no mail: %s", type(error).__name__)
            self.request.mail_has_failed = True
            # Or trying again within three minutes would silently send nothing.
            ratelimit.clear(self.request, action="confirm_email", key=email.lower())
            message = _("The e-mail could not be sent. Try later, or tell the administrator.")
            messages.error(self.request, message)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **more: Any
    ) -> None:
        if message_template == CODE_SENT:  # Untrue of a wrong address. The next page explains.
            return
        if not (message_template == CONFIRMATION_SENT and mail_has_failed(request)):
            super().add_message(request, level, message_template, *args, **more)

    def get_reauthentication_methods(self, user: Account) -> list[dict[str, Any]]:
        methods: list[dict[str, Any]] = super().get_reauthentication_methods(user)
        if not methods and usable_outside_accounts(user).exists():
            return [{"id": "provider", "url": reverse("confirm_at_provider")}]
        return methods

    def is_reauthentication_required(self, **context: Any) -> bool:
        """Without a password, having just signed in is all the proof that there is."""
        account = self.request.user
        if not super().is_reauthentication_required(**context):
            return False
        if account.has_usable_password():
            return True
        since = time.time() - app_settings.REAUTHENTICATION_TIMEOUT
        records = get_authentication_records(self.request, account)
        is_fresh = any(record["at"] > since for record in records)
        return not is_fresh and bool(self.get_reauthentication_methods(account))

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Wrong guesses count against one password, so a new one ends a lockout, however set."""
        key = super()._get_login_attempts_cache_key(request, **credentials)
        login = credentials.get("email") or credentials.get("username") or ""
        accounts = Account.objects.filter(Q(username__iexact=login) | Q(email__iexact=login))
        return " ".join([key, *accounts.order_by("pk").values_list("password", flat=True)])


def mail_has_failed(request: HttpRequest) -> bool:
    return getattr(request, "mail_has_failed", False)
