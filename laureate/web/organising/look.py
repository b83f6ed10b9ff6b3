"""The club's logo, accent colour and welcome."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import format_lazy
from django.utils.translation import gettext, gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import etag, require_safe

from core.once import submitted_once
from desk.look import LOGO_FORMATS, MOST_MEGABYTES, Look, change_look, look_of, store_logo
from laureate.web.access import require_administrator
from laureate.web.editing import EditingForm
from laureate.web.forms import refusals_shown_on
from laureate.web.middleware import club_of
from players.accents import USUAL_ACCENT
from players.models import Club, Logo
from players.models.club import LONGEST_WELCOME


class LookForm(EditingForm):
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        help_text=format_lazy(
            _("A PNG, JPEG, WebP or GIF of up to {} MB. It is shown on white."), MOST_MEGABYTES
        ),
        widget=forms.FileInput(
            {"accept": ",".join(f"image/{name.lower()}" for name in LOGO_FORMATS)}
        ),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    accent = forms.CharField(
        label=_("Accent colour"),
        required=False,
        help_text=_("For links and buttons. It is darkened or lightened until it is readable."),
        widget=forms.ColorInput,
    )
    remove_accent = forms.BooleanField(label=_("Go back to the usual green"), required=False)
    welcome = forms.CharField(
        label=_("Welcome"),
        required=False,
        help_text=_("A few lines of plain text for the home page, such as when you meet."),
        widget=forms.Textarea({"rows": 5, "maxlength": LONGEST_WELCOME}),
    )

    def __init__(self, club: Club, data: Any, files: Any) -> None:
        shown = look_of(club) | {"accent": club.accent or USUAL_ACCENT}
        super().__init__(data, files, initial=shown)
        if not club.logo_id:
            del self.fields["remove_logo"]
        if not club.accent:
            del self.fields["remove_accent"]

    def save_logo_and_read(self) -> Look:
        given = self.cleaned_data
        accent = "" if given.get("remove_accent") else given["accent"]
        look = {"accent": accent, "welcome": given["welcome"]}
        if given["logo"] or given.get("remove_logo"):
            look["logo_id"] = store_logo(given["logo"]).pk if given["logo"] else None
        return look


@login_required
@submitted_once
def club_look(request: HttpRequest) -> HttpResponse:
    account = require_administrator(request)
    form = LookForm(Club.current(), request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_shown_on(form):
            change_look(form.save_logo_and_read(), by=account)
            messages.success(request, gettext("The site’s look is saved."))
            return redirect("home")
    return render(request, "organising/look.html", {"form": form})


# Asked for afresh each time, because the site may have been closed to strangers since.
@require_safe
@cache_control(private=True, no_cache=True)
@etag(lambda request: f"logo-{club_of(request).logo_id}")
def club_logo(request: HttpRequest) -> HttpResponse:
    logo = get_object_or_404(Logo, pk=club_of(request).logo_id)
    return HttpResponse(bytes(logo.image), content_type="image/png")
