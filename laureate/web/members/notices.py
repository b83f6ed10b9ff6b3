"""Where a member chooses how to be told, and stops mail without signing in."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from announcing.models import Delivery
from announcing.notices import channels
from announcing.notices.channels import Channel
from announcing.notices.unsubscribing import account_with
from laureate.web.access import account_of
from laureate.web.forms import offer
from players.models import Account


class ChannelForm(forms.Form):
    channel = forms.ChoiceField(label=gettext_lazy("How to tell me"), widget=forms.RadioSelect)

    def __init__(self, data: Any, account: Account) -> None:
        offered = [*channels.channels_offered_to(account), Channel.NONE]
        chosen = account.notice_channel or channels.channel_of(account) or offered[0]
        super().__init__(data, initial={"channel": chosen})
        offer(self.fields["channel"], ((each, Channel(each).label) for each in offered))


@never_cache
@login_required
def notice_settings(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    form = ChannelForm(request.POST or None, account)
    if form.is_valid():
        channels.choose_channel(account, form.cleaned_data["channel"])
        messages.success(request, _("Saved."))
        return redirect("notice_settings")
    chosen = form.initial["channel"]
    last = Delivery.objects.filter(receiver__account=account, receiver__transport=chosen).last()
    context = {
        "form": form,
        "chosen": chosen,
        "is_reached": bool(channels.channel_of(account)),
        "has_failed": last and last.state == Delivery.State.FAILED,
    }
    return render(request, "members/notices.html", context)


@csrf_exempt  # A mail program posts here by itself, and the code is the proof.
@login_not_required
@never_cache
def unsubscribe(request: HttpRequest, code: str) -> HttpResponse:
    """A GET only asks, because mail scanners follow every link. RFC 8058 forbids a redirect."""
    account = account_with(code)
    if account and request.method == "POST":
        channels.stop_mail(account)
    context = {"is_known": bool(account), "is_done": request.method == "POST"}
    return render(request, "account/unsubscribe.html", context, status=200 if account else 404)
