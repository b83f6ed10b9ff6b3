"""Signing in without a password, and the page where a member chooses how."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.adapter import get_adapter as get_account_adapter
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.helpers import render_authentication_error
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.signals import social_account_added
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.dispatch import receiver
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from desk import sign_in_methods as methods
from laureate.web.access import account_of
from laureate.web.forms import refusals_as_messages
from laureate.web.members.adapter import mail_has_failed
from players.models import Account


@receiver(social_account_added)
def log_link(sociallogin: SocialLogin, **others: Any) -> None:
    methods.log_link(sociallogin.account)


@login_not_required
@never_cache
def go_to_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Answers with a page that moves on by itself.

    Browsers hold every redirect after a form to the policy's form-action, and only the provider
    knows through which hosts it will lead.
    """
    if request.method != "POST":
        return redirect("account_login")
    if provider_id not in methods.providers():
        raise Http404
    provider = get_adapter().get_provider(request, provider_id)
    try:
        address = provider.redirect_from_request(request).url
    except (ValueError, KeyError) as error:  # What answers is no OpenID Connect provider.
        failure: HttpResponse = render_authentication_error(request, provider, exception=error)
        return failure
    context = {"provider": provider, "redirect_to": address}
    return render(request, "socialaccount/login_redirect.html", context)


class RequestCodeView(allauth.RequestLoginCodeView):  # type: ignore[misc]
    def form_valid(self, form: Form) -> HttpResponse:
        sent: HttpResponse = super().form_valid(form)
        if not mail_has_failed(self.request):
            return sent
        get_account_adapter().logout(self.request)  # Or every page would ask for the lost code.
        failed: HttpResponse = self.form_invalid(form)
        return failed


@never_cache
@login_required
def confirm_at_provider(request: HttpRequest) -> HttpResponse:
    """Stands in for typing the password again."""
    linked = methods.usable_outside_accounts(account_of(request))
    providers = {each.provider: methods.provider_name(each.provider) for each in linked}
    return render(request, "socialaccount/reauthenticate.html", {"providers": providers})


def linked_accounts(account: Account) -> list[dict[str, str]]:
    return [
        {
            "provider": each.provider,
            "provider_name": methods.provider_name(each.provider),
            "name": each.extra_data.get("username") or each.extra_data.get("name", ""),
        }
        for each in methods.outside_accounts(account)
    ]


@never_cache
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    if request.method == "POST":
        with refusals_as_messages(request):
            methods.unlink_outside_account(account, request.POST.get("provider", ""), by=account)
            messages.success(request, _("Unlinked."))
        return redirect("sign_in_methods")
    linked = linked_accounts(account)
    taken = {each["provider"] for each in linked}
    context = {
        "can_sign_in": methods.can_sign_in(account),
        "has_mail": bool(settings.EMAIL_URL),
        "address": methods.confirmed_address(account),
        "linked": linked,
        "unlinked": {key: name for key, name in methods.providers().items() if key not in taken},
    }
    return render(request, "members/sign_in_methods.html", context)
