"""Where the site departs from allauth's defaults."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import LoginForm, SignupForm
from django.conf import settings
from django.contrib import messages
from django.core.validators import RegexValidator
from django.http import HttpRequest
from django.utils.translation import gettext as _, gettext_lazy

from desk.admission import INVITATION, is_invitation
from laureate.web.middleware import club_of

logger = logging.getLogger(__name__)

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
            message = _("The e-mail could not be sent. Try later, or tell the administrator.")
            messages.error(self.request, message)
