"""The pages that wait for the worker: a job's progress, and the preview of a change."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.models import Job
from ladder.actions.previews import apply, previews, propose
from ladder.models import Change
from ladder.ratings.moves import moves_by_ladder
from laureate.web.access import account_of
from laureate.web.forms import ReasonForm, refusals_shown_on


def render_waiting(
    request: HttpRequest, template: str, context: dict[str, Any], is_waiting: bool
) -> HttpResponse:
    """While the page waits for the worker, the browser reloads it every second."""
    response = render(request, template, context)
    if is_waiting:
        # A form's `#fragment` survives its redirect, and a bare refresh would only scroll to it.
        response["Refresh"] = f"1; url={request.path}"
    return response


@login_required
def job(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, owner=account_of(request))
    if job.state == Job.State.DONE:
        return redirect(job.result["url"])
    return render_waiting(request, "ladder/job.html", {"job": job}, job.state == Job.State.WAITING)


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
    return render_waiting(request, "ladder/preview.html", context, job.state == Job.State.WAITING)


def show_preview(
    request: HttpRequest, action: Callable[..., Change], title: str, **values: Any
) -> HttpResponse:
    """Call this within `refusals_shown_on`, so that a refused form comes back as it was typed."""
    return redirect(propose(action, title, by=account_of(request), **values))
