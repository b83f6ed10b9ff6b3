from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ladder.access import account_of
from ladder.models import Job


@login_required
def job(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, owner=account_of(request))
    if job.state == Job.State.DONE:
        return redirect(job.result["url"])
    response = render(request, "ladder/job.html", {"job": job})
    if job.state == Job.State.WAITING:
        response["Refresh"] = "1"
    return response
