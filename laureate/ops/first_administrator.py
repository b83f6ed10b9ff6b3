"""The link that `up` prints while a site has no administrator. No site has a default password."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from core.locks import write_lock
from core.refusals import Refusal
from laureate.web.forms import refusals_shown_on
from laureate.web.members.adapter import USERNAME_VALIDATORS
from players.models import Account

LINK_LIFE = timedelta(days=1)


class AdministratorForm(UserCreationForm[Account]):
    class Meta(UserCreationForm.Meta):
        model = Account
        help_texts = {"username": ""}  # Django's own allows an e-mail address.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].validators += USERNAME_VALIDATORS


def has_administrator() -> bool:
    return Account.objects.filter(is_superuser=True).exists()


def welcome_path() -> str:
    return reverse("welcome", query={"key": signing.dumps("", salt=__name__)})


def create_first_administrator(form: AdministratorForm) -> Account:
    with write_lock():
        if has_administrator():
            raise Refusal(_("Somebody else has just become this site’s administrator."))
        form.instance.is_staff = form.instance.is_superuser = True
        return form.save()


def _is_genuine(key: str) -> bool:
    try:
        signing.loads(key, salt=__name__, max_age=LINK_LIFE)
    except signing.BadSignature:
        return False
    return True


@login_not_required
@never_cache
def welcome(request: HttpRequest) -> HttpResponse:
    is_used = has_administrator()
    if is_used or not _is_genuine(request.GET.get("key", "")):
        return render(request, "running/welcome_closed.html", {"is_used": is_used}, status=403)
    form = AdministratorForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown_on(form):
            account = create_first_administrator(form)
            auth.login(request, account, backend=settings.AUTHENTICATION_BACKENDS[0])
            messages.success(request, _("Welcome. You are this site’s administrator."))
            return redirect("desk")
    return render(request, "running/welcome.html", {"form": form})
