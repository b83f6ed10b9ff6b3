"""What a monitor asks: is the site alive, can it read and write, and is it keeping up?"""

import logging
from datetime import timedelta
from typing import Any

from django.db import DatabaseError
from django.db.models import Min
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.urls import resolve, reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from core.models import Job
from ladder.replay.scheduling import stale_ladders
from laureate.ops.backups import kept
from laureate.ops.outages import current_disk_fault
from laureate.web.middleware import Handler
from players.models import Club

logger = logging.getLogger(__name__)

LONGEST_WAIT_FOR_RATINGS = timedelta(minutes=1)
LONGEST_WAIT_FOR_A_JOB = timedelta(minutes=15)


def health_middleware(get_response: Handler) -> Handler:
    """Answers before anything else can need the database, HTTPS, a known host or a member."""
    routes = {path: resolve(path) for path in (reverse("health"), reverse("liveness"))}

    def middleware(request: HttpRequest) -> HttpResponseBase:
        # A load balancer would take the redirect to the closing slash for a failure.
        route = routes.get(request.path.removesuffix("/") + "/")
        if route is None:
            return get_response(request)
        request.resolver_match = route  # For the log.
        response: HttpResponseBase = route.func(request)
        return response

    return middleware


@never_cache
def liveness(request: HttpRequest) -> HttpResponseBase:
    """Asks nothing of the database: restarting a web server would not bring that back."""
    return JsonResponse({"status": "alive"})


@never_cache
def health(request: HttpRequest) -> HttpResponseBase:
    try:
        report = _report()
    except DatabaseError as error:
        logger.error("The database cannot be read: %s", error)
        report = {"status": "down"}
    if fault := current_disk_fault():
        report["status"] = fault
    elif report["status"] == "ok" and kept.is_failing():
        report["status"] = "backup_failing"
    return JsonResponse(report, status=200 if report["status"] == "ok" else 503)


def _report() -> dict[str, Any]:
    now = timezone.now()
    waiting = stale_ladders().annotate(since=Min("stale_marks__made_at"))
    states = {
        slug: _state(failure, now - since)
        for slug, failure, since in waiting.values_list("slug", "failure", "since")
    }
    unstarted = Job.objects.filter(state=Job.State.WAITING, attempts=0)
    trouble = {
        "stale_ladders": list(states.values()).count("stale"),
        "failing_ladders": list(states.values()).count("failing"),
        "overdue_jobs": unstarted.filter(created_at__lt=now - LONGEST_WAIT_FOR_A_JOB).count(),
    }
    return {
        "status": "behind" if any(trouble.values()) else "ok",
        "pending_ladders": list(states.values()).count("pending"),
        **trouble,
        "ladders": {} if Club.current().members_only else states,
    }


def _state(failure: str, waited: timedelta) -> str:
    if failure:
        return "failing"
    return "stale" if waited > LONGEST_WAIT_FOR_RATINGS else "pending"
