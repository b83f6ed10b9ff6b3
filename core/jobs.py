"""Long work with progress. The row is the truth, and a Celery message only a wake-up."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import OperationalError
from django.utils import timezone
from django.utils.translation import get_language, gettext as _, ngettext, override

from core.disk import fault_behind
from core.enqueueing import enqueue
from core.locks import exclusive, remove_lock_files
from core.models import Job
from core.refusals import Refusal

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
KEPT_FOR = timedelta(days=30)


Work = TypeVar("Work", bound=Callable[..., Any])


def registering(registry: dict[str, Callable[..., Any]], name: str) -> Callable[[Work], Work]:
    """Files a function under a name that rows can hold, wherever the function moves later."""

    def register(work: Work) -> Work:
        registry[name] = work
        return work

    return register


JOBS: dict[str, Callable[..., dict[str, Any]]] = {}


def job_called(name: str) -> Callable[[Work], Work]:
    return registering(JOBS, name)


def start_job(name: str, title: str, *, owner: Any, ladder: Any = None, **arguments: Any) -> Job:
    """Has a worker call `work(job, **arguments)`, and keep what it returns as the result.

    It is called again if the worker dies, so it has to be safe to repeat.
    """
    job = Job.objects.create(
        name=name,
        title=title[:200],
        owner=owner,
        ladder=ladder,
        arguments=arguments,
        language=get_language() or settings.LANGUAGE_CODE,
    )
    enqueue("ladder.tasks.run", str(job.pk))
    return job


def run_job(job_id: str) -> None:
    with exclusive(f"job-{job_id}") as acquired:
        job = Job.objects.filter(pk=job_id, state=Job.State.WAITING).first() if acquired else None
        if job:
            with override(job.language):
                _attempt(job)


def _attempt(job: Job) -> None:
    if job.attempts >= MOST_ATTEMPTS:
        message = ngettext(
            "This was interrupted %d time, and given up.",
            "This was interrupted %d times, and given up.",
            job.attempts,
        )
        _finish(job, error=message % job.attempts)
        return
    job.attempts += 1
    job.save(update_fields=["attempts"])
    logger.info("Job %s (%s) starts, attempt %d", job.pk, job.name, job.attempts)
    try:
        job.result = JOBS[job.name](job, **job.arguments)
    except Refusal as refusal:
        _finish(job, error=refusal.message)
    except Exception as error:
        if fault := fault_behind(error):
            _finish(job, error=fault.message)
        elif not isinstance(error, OperationalError):  # If the database is away, the sweep retries.
            _finish(job, error=_("Something went wrong. The site’s log has the details."))
        raise
    else:
        _finish(job)


def _finish(job: Job, error: str = "") -> None:
    job.state, job.error = Job.State.FAILED if error else Job.State.DONE, error
    job.save(update_fields=["state", "error", "result"])
    logger.info("Job %s: %s", job.pk, job.state)


def forget_old_jobs() -> None:
    finished = Job.objects.exclude(state=Job.State.WAITING)
    remove_lock_files(f"job-{pk}" for pk in finished.values_list("pk", flat=True))
    finished.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
