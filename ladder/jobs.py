"""Long work with progress. The row is the truth, and a Celery message only a wake-up."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import OperationalError
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from ladder.models import Job, Ladder
from ladder.transactions import exclusive, remove_lock_files
from ladder.waking import wake
from players.models import Account, Club
from players.refusals import Refusal

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
KEPT_FOR = timedelta(days=30)


def start_job(
    function: Callable[..., dict[str, Any]],
    title: str,
    *,
    owner: Account | None,
    ladder: Ladder | None = None,
    **arguments: Any,
) -> Job:
    """Has a worker call `function(job, **arguments)`, and keep what it returns as the result.

    It is called again if the worker dies, so it has to be safe to repeat.
    """
    job = Job.objects.create(
        function=f"{function.__module__}.{function.__qualname__}",
        title=title[:200],
        owner=owner,
        ladder=ladder,
        arguments=arguments,
    )
    wake("ladder.tasks.run", str(job.pk))
    return job


def run_job(job_id: str) -> None:
    with exclusive(f"job-{job_id}") as acquired:
        job = Job.objects.filter(pk=job_id, state=Job.State.WAITING).first() if acquired else None
        if job is None:
            return
        if job.attempts >= MOST_ATTEMPTS:
            _finish(job, error=_("This was interrupted %d times, and given up.") % job.attempts)
            return
        job.attempts += 1
        job.save(update_fields=["attempts"])
        logger.info("Job %s (%s) starts, attempt %d", job.pk, job.function, job.attempts)
        try:
            with timezone.override(Club.current().zone):
                job.result = import_string(job.function)(job, **job.arguments)
        except Refusal as refusal:
            _finish(job, error=refusal.message)
        except OperationalError:
            raise  # The database is away. The sweep will try again.
        except Exception:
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
