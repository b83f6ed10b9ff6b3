"""Where organisers make and revoke keys."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from ladder.access import organised_by
from ladder.actions.keys import LONGEST_KEY_NAME, create_key, keys_overseen_by, revoke_key
from ladder.models import Ladder
from laureate.web.access import account_of, require_any_organiser
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from players.models import Account


class KeyForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=LONGEST_KEY_NAME,
        help_text=gettext_lazy("What the change log will call it, such as “Discord bot”."),
    )
    ladders = forms.ModelMultipleChoiceField(
        Ladder.objects.none(),
        label=gettext_lazy("Ladders that it may write to"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": gettext_lazy("Choose at least one ladder.")},
    )

    def __init__(self, account: Account, data: Any = None) -> None:
        own = organised_by(account)
        super().__init__(data, initial={"ladders": own if len(own) == 1 else []})
        self.fields["ladders"].queryset = own  # type: ignore[attr-defined]


@login_required
@never_cache
def keys(request: HttpRequest) -> HttpResponse:
    account, secret = require_any_organiser(request), ""
    form = KeyForm(account, request.POST if request.method == "POST" else None)
    if form.is_valid():
        # No redirect follows, because the secret would have to be stored to survive one.
        with refusals_shown_on(form):
            _key, secret = create_key(**form.cleaned_data, by=account)
            form = KeyForm(account)
    listed = keys_overseen_by(account).order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    context = {
        "form": form,
        "secret": secret,
        "has_ladders": organised_by(account).exists(),
        "keys": [
            (key, organised_by(key))
            for key in listed.select_related("created_by").prefetch_related("ladders")
        ],
    }
    return render(request, "api/keys.html", context)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    account = account_of(request)
    key = get_object_or_404(keys_overseen_by(account), pk=pk)
    with refusals_as_messages(request):
        revoke_key(key, by=account)
        messages.success(request, _("The key “%s” no longer works.") % key)
    return redirect("api_keys")
