"""A ladder's name, its organisers, and putting it in the archive."""

from copy import copy

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from core.once import submitted_once
from ladder.actions.ladders import appoint_organiser, dismiss_organiser, rename_ladder, set_archived
from ladder.models import Ladder
from laureate.web.access import account_of, organised_ladder, require_administrator
from laureate.web.forms import refusals_shown_on
from players.models import Account

ACCOUNTS_SUGGESTED = 500

NameForm = forms.modelform_factory(Ladder, fields=["title", "language", "board"])


class OrganiserForm(forms.Form):
    account = forms.CharField(
        label=gettext_lazy("Username"),
        widget=forms.TextInput({"list": "accounts", "autocapitalize": "none"}),
    )

    def clean_account(self) -> Account:
        """Capitals matter no more than they do when signing in."""
        typed = self.cleaned_data["account"]
        accounts = Account.objects.filter(username__iexact=typed)
        if account := accounts.filter(username=typed).first() or accounts.first():
            return account
        raise forms.ValidationError(gettext("No account has that username."))


@login_required
@submitted_once
def ladder_name(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = NameForm(request.POST or None, instance=copy(ladder))
    if form.is_valid():
        with refusals_shown_on(form):
            rename_ladder(ladder, **form.cleaned_data, by=account_of(request))
            messages.success(request, gettext("The ladder is renamed."))
            return redirect("desk_ladder", slug)
    return render(request, "organising/name.html", {"ladder": ladder, "form": form})


@login_required
@require_POST
def archive_ladder(request: HttpRequest, slug: str, is_archived: bool) -> HttpResponse:
    set_archived(organised_ladder(request, slug), is_archived, by=account_of(request))
    return redirect("desk_ladder", slug)


@login_required
@submitted_once
def ladder_organisers(request: HttpRequest, slug: str) -> HttpResponse:
    administrator = require_administrator(request)
    ladder = get_object_or_404(Ladder, slug=slug)
    form = OrganiserForm(request.POST or None)
    if form.is_valid():
        write = dismiss_organiser if "dismiss" in request.POST else appoint_organiser
        with refusals_shown_on(form):
            write(ladder, form.cleaned_data["account"], by=administrator)
            return redirect(request.path)
    accounts = Account.objects.select_related("player").order_by("username")
    context = {
        "ladder": ladder,
        "form": form,
        "organisers": accounts.filter(ladders=ladder),
        "others": accounts.filter(is_active=True).exclude(ladders=ladder)[:ACCOUNTS_SUGGESTED],
    }
    return render(request, "organising/organisers.html", context)
