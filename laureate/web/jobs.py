from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.models import Job
from laureate.web.access import account_of


def look_again(request: HttpRequest, response: HttpResponse) -> None:
    """Has the browser reload in a second.

    A form's `#fragment` survives its redirect, and a bare refresh would only scroll to it.
    """
    response["Refresh"] = f"1; url={request.path}"


@login_required
def job(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, owner=account_of(request))
    if job.state == Job.State.DONE:
        return redirect(job.result["url"])
    response = render(request, "ladder/job.html", {"job": job})
    if job.state == Job.State.WAITING:
        look_again(request, response)
    return response
