"""The pages on which organisers connect webhooks, and watch their deliveries."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from announcing import webhooks as actions
from announcing.addresses import LONGEST_ADDRESS
from announcing.models import Receiver
from announcing.queueing import unqueued_changes
from announcing.topics import TOPICS, USUAL_TOPICS
from announcing.transports import TRANSPORTS
from core.languages import language_choices
from core.once import submitted_once
from core.refusals import Refusal
from ladder.access import organised_by
from ladder.events.titles import entries_for
from ladder.models import Ladder
from laureate.web.access import account_of, require_any_organiser
from laureate.web.editing import EditingForm
from laureate.web.forms import offer, refusals_as_messages, refusals_shown_on, show_refusal
from players.models import Account

DELIVERIES_SHOWN = 30


class EventsForm(forms.Form):
    topics = forms.MultipleChoiceField(
        label=_("Events"),
        choices=TOPICS,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one event.")},
    )
    language = forms.ChoiceField(
        label=_("Language of a channel’s posts"),
        choices=lambda: [("", _("The site’s default")), *language_choices()],
        required=False,
    )


class NewWebhookForm(EventsForm):
    address = forms.CharField(
        label=_("Web address"),
        max_length=LONGEST_ADDRESS,
        widget=forms.URLInput({"autocomplete": "off", "placeholder": "https://"}),
        help_text=_("A Discord or Slack channel’s webhook address, or one of your own program’s."),
    )
    ladder = forms.ModelChoiceField(Ladder.objects.none(), label=_("Ladder"), to_field_name="slug")
    field_order = ["address", "ladder"]

    def __init__(self, account: Account, data: Any, ladder: str | None) -> None:
        super().__init__(data, initial={"topics": USUAL_TOPICS, "ladder": ladder})
        field = self.fields["ladder"]
        assert isinstance(field, forms.ModelChoiceField)
        field.required = not actions.may_connect(account, None)
        field.empty_label = None if field.required else _("All ladders")
        field.queryset = organised_by(account)


class EditWebhookForm(EditingForm, EventsForm):
    def __init__(self, webhook: Receiver, data: Any) -> None:
        super().__init__(data, initial={"topics": webhook.topics, "language": webhook.language})
        transport = TRANSPORTS[webhook.transport]
        offer(self.fields["topics"], [(topic, TOPICS[topic]) for topic in transport.topics])
        if not transport.has_language:
            del self.fields["language"]


@login_required
@never_cache
@sensitive_post_parameters("address")
def webhooks(request: HttpRequest) -> HttpResponse:
    account, added = require_any_organiser(request), None
    data = request.POST if request.method == "POST" else None
    form = NewWebhookForm(account, data, request.GET.get("ladder"))
    if form.is_valid():
        try:  # In no transaction, for it looks the host up.
            added = actions.add_webhook(**form.cleaned_data, by=account)
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            if not added.secret:
                messages.success(request, gettext("Connected. Send a test to see that it works."))
                return redirect(added)
            # No redirect follows, because no page that can be opened again may show the secret.
            return render(request, "webhooks/secret.html", {"webhook": added})
    context = {
        "form": form,
        "may_connect": actions.may_connect(account, organised_by(account).first()),
        "webhooks": [
            (webhook, TRANSPORTS[webhook.transport].label)
            for webhook in actions.webhooks_overseen_by(account)
        ],
    }
    return render(request, "webhooks/list.html", context)


def _overseen(request: HttpRequest, pk: int) -> Receiver:
    return get_object_or_404(actions.webhooks_overseen_by(account_of(request)), pk=pk)


def _connectable(request: HttpRequest, pk: int) -> Receiver:
    found = _overseen(request, pk)
    if not actions.may_connect(account_of(request), found.ladder):
        raise PermissionDenied(_("Only the site’s administrator can do this."))
    return found


@login_required
@never_cache
@submitted_once
def webhook(request: HttpRequest, pk: int) -> HttpResponse:
    account, is_sent = account_of(request), request.method == "POST"
    found = _connectable(request, pk) if is_sent else _overseen(request, pk)
    form = EditWebhookForm(found, request.POST if is_sent else None)
    if form.is_valid():
        with refusals_shown_on(form):
            actions.edit_webhook(found, **form.cleaned_data, by=account)
            messages.success(request, gettext("Saved."))
            return redirect(found)
    deliveries = list(found.deliveries.recent_first().select_related("change")[:DELIVERIES_SHOWN])
    entries = entries_for([delivery.change for delivery in deliveries])
    context = {
        "webhook": found,
        "kind": TRANSPORTS[found.transport].label,
        "form": form,
        "may_connect": actions.may_connect(account, found.ladder),
        "waiting_count": found.deliveries.waiting().count() + unqueued_changes(found).count(),
        "deliveries": list(zip(deliveries, entries, strict=True)),
    }
    return render(request, "webhooks/webhook.html", context)


@login_required
@require_POST
def send_test(request: HttpRequest, pk: int) -> HttpResponse:
    found = _connectable(request, pk)
    with refusals_as_messages(request):
        actions.send_test(found, by=account_of(request))
    return redirect(found)


@login_required
@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    found = _overseen(request, pk)
    actions.stop_webhook(found, Receiver.Stopped.BY_HAND, by=account_of(request))
    return redirect(found)


@login_required
@require_POST
def resume(request: HttpRequest, pk: int) -> HttpResponse:
    found = _connectable(request, pk)
    with refusals_as_messages(request):
        actions.resume_webhook(found, skip_missed="skip" in request.POST, by=account_of(request))
    return redirect(found)


@login_required
@require_POST
@submitted_once
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        actions.remove_webhook(_overseen(request, pk), by=account_of(request))
        messages.success(request, gettext("The webhook is removed."))
    return redirect("webhooks")
