"""What belongs to no one ladder: the site's settings, and the keys to its API."""

from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy as _, pgettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.locks import write_lock
from core.once import submitted_once
from core.versions import bump_version
from ladder.access import organised_by
from ladder.actions.keys import (
    LONGEST_KEY_NAME,
    create_key,
    keys_overseen_by,
    may_revoke,
    revoke_key,
)
from ladder.actions.seasons import follow_time_zone
from ladder.models import Ladder
from laureate.web.access import account_of, require_administrator, require_any_organiser
from laureate.web.editing import EditingForm
from laureate.web.forms import refusals_as_messages, refusals_shown_on
from players.models import Account, Club


def time_zones(current: str) -> list[tuple[str, str]]:
    """Cities first in their labels, so that typing a city's name in the list finds it."""
    zones = (zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    labels = {
        zone: ", ".join(reversed(zone.replace("_", " ").split("/"))) for zone in [*zones, current]
    }
    return sorted((labels | {"UTC": "UTC"}).items(), key=lambda choice: choice[1])


class ClubForm(EditingForm, forms.ModelForm[Club]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: time_zones(Club.current().time_zone),
        help_text=_("Times and seasons follow this zone. Changing it moves no game."),
    )

    class Meta:
        model = Club
        fields = ["name", "time_zone", "language", "members_only", "open_signup"]
        help_texts = {
            "language": _("For visitors whose browser asks for none of these languages."),
            "members_only": _("Nobody sees a ladder, a player or a game without signing in."),
            "open_signup": _("Otherwise, signing up takes the invitation link."),
        }


@login_required
@submitted_once
def club_settings(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    form = ClubForm(request.POST or None, instance=Club.current())
    if form.is_valid():
        with write_lock():
            Club.objects.update_or_create(defaults=form.cleaned_data)
            if "time_zone" in form.changed_data:
                follow_time_zone(account_of(request))
            bump_version()
        messages.success(request, gettext("The site’s settings are saved."))
        if form.instance.members_only and form.instance.open_signup:
            warning = gettext("While anyone may sign up, any stranger can join and see everything.")
            messages.warning(request, warning)
        return redirect("desk")
    return render(request, "organising/club.html", {"form": form})


class KeyForm(forms.Form):
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"),
        max_length=LONGEST_KEY_NAME,
        help_text=_("What the change log will call it, such as “Discord bot”."),
    )
    ladders = forms.ModelMultipleChoiceField(
        Ladder.objects.none(),
        label=_("Ladders that it may write to"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one ladder.")},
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
            (key, organised_by(key), may_revoke(account, key))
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
        messages.success(request, gettext("The key “%s” no longer works on your ladders.") % key)
    return redirect("api_keys")
