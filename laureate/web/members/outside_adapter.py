"""Where the site departs from allauth's defaults for outside accounts."""

import logging
from typing import Any

from allauth.account.forms import BaseSignupForm
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.helpers import render_authentication_error
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from desk.sign_in_methods import log_link, outside_accounts
from players.models import Account

logger = logging.getLogger(__name__)


class OutsideSignUpForm(BaseSignupForm):  # type: ignore[misc]
    """allauth's own insists on a field for an address, which a site without mail does not have."""

    def __init__(self, *args: Any, sociallogin: SocialLogin, **kwargs: Any) -> None:
        self.sociallogin = sociallogin
        super().__init__(*args, **kwargs | {"initial": sociallogin.account.extra_data})

    def clean(self) -> dict[str, Any]:
        pending = self.sociallogin.account
        if SocialAccount.objects.filter(provider=pending.provider, uid=pending.uid).exists():
            raise forms.ValidationError(_("You have signed up meanwhile. Sign in instead."))
        return dict(super().clean())

    def save(self, request: HttpRequest) -> Account:
        account: Account = get_adapter().save_user(request, self.sociallogin, form=self)
        log_link(self.sociallogin.account)
        self.custom_signup(request, account)
        return account


class OutsideAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(
        self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]
    ) -> Account:
        """Keeps two names and nothing else. An address from outside proves nothing here."""
        sociallogin.email_addresses = []
        sociallogin.account.extra_data = {key: data.get(key) or "" for key in ("username", "name")}
        account: Account = sociallogin.user
        return account

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """A member has one account at each provider, so that a notice has one place to go."""
        if sociallogin.state.get("process") != "connect" or not isinstance(request.user, Account):
            return
        new = sociallogin.account
        if outside_accounts(request.user).filter(provider=new.provider).exclude(uid=new.uid):
            message = _("You have linked another %(provider)s account. Unlink that one first.")
            messages.error(request, message % {"provider": sociallogin.provider.name})
            raise ImmediateHttpResponse(redirect("sign_in_methods"))

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return reverse("sign_in_methods")

    def get_requests_session(self) -> Any:
        """allauth would crash on some failures, and read Discord's errors as somebody's profile."""
        session = super().get_requests_session()
        send = session.request

        def checked(*args: Any, **options: Any) -> Any:
            try:
                response = send(*args, **options)
                response.raise_for_status()
            except OSError as error:
                failure = render_authentication_error(self.request, None, exception=error)
                raise ImmediateHttpResponse(failure) from None
            return response

        session.request = checked
        return session

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, exception: Exception | None = None, **others: Any
    ) -> None:
        if exception:  # Its text may hold a token.
            logger.error("Signing in with an outside account failed: %s", type(exception).__name__)
