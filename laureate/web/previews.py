from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from core.models import Job
from ladder.actions.previews import apply, previews, propose
from ladder.models import Change
from ladder.models.change import LONGEST_REASON
from ladder.ratings.moves import moves_by_ladder
from laureate.web.access import account_of
from laureate.web.forms import refusals_shown_on
from laureate.web.jobs import look_again


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=LONGEST_REASON,
        required=False,
        help_text=_("Optional. It goes in the change log."),
    )


@login_required
def preview(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(previews(), pk=pk, owner=account_of(request))
    if "change" in job.result:
        return redirect("change", job.result["change"])
    form = ReasonForm(request.POST if request.method == "POST" else None)
    if job.state == Job.State.DONE and form.is_valid():
        with refusals_shown_on(form):
            return redirect(apply(job, form.cleaned_data["reason"]))

    moves = moves_by_ladder(
        job.result.get("moves", {}),
        newcomers=job.result.get("newcomers", ()),
        merged=job.result.get("merged", ()),
    )
    context = {"job": job, "form": form, "moves": moves, "moved": sum(m.count for m in moves)}
    response = render(request, "ladder/preview.html", context)
    if job.state == Job.State.WAITING:
        look_again(request, response)
    return response


def show_preview(
    request: HttpRequest, action: Callable[..., Change], title: str, **values: Any
) -> HttpResponse:
    """Call this within `refusals_shown_on`, so that a refused form comes back as it was typed."""
    return redirect(propose(action, title, by=account_of(request), **values))
