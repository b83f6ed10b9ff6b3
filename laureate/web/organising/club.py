"""The administrator's settings for the whole site."""

from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy as _

from core.locks import write_lock
from core.versions import bump_version
from laureate.web.access import require_administrator
from players.models import Club


def time_zones(current: str) -> list[tuple[str, str]]:
    """Cities first in their labels, so that typing a city's name in the list finds it."""
    zones = (zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    labels = {
        zone: ", ".join(reversed(zone.replace("_", " ").split("/"))) for zone in [*zones, current]
    }
    return sorted((labels | {"UTC": "UTC"}).items(), key=lambda choice: choice[1])


class ClubForm(forms.ModelForm[Club]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: time_zones(Club.current().time_zone),
        help_text=_("Times are typed and shown in this zone. Changing it moves no game."),
    )

    class Meta:
        model = Club
        fields = ["name", "time_zone", "members_only", "open_signup"]
        help_texts = {
            "members_only": _("Nobody sees a ladder, a player or a game without signing in."),
            "open_signup": _("Otherwise, signing up takes the invitation link."),
        }


@login_required
def club_settings(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    form = ClubForm(request.POST or None, instance=Club.current())
    if form.is_valid():
        with write_lock():
            Club.objects.update_or_create(defaults=form.cleaned_data)
            bump_version()
        messages.success(request, gettext("The site’s settings are saved."))
        if form.instance.members_only and form.instance.open_signup:
            warning = gettext("While anyone may sign up, any stranger can join and see everything.")
            messages.warning(request, warning)
        return redirect("desk")
    return render(request, "organising/club.html", {"form": form})
