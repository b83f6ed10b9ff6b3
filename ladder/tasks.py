from celery import shared_task
from django.utils import timezone

from core.jobs import run_job
from core.models import Job
from ladder.actions.seasons import begin_due_seasons
from ladder.replay.scheduling import catch_up_or_note_failure, due_ladders
from players.models import Club

# The next sweep repeats these messages, so a busy worker may skip the old ones.
SECONDS_TO_EXPIRE = 10


@shared_task
def replay(ladder_id: int) -> None:
    catch_up_or_note_failure(ladder_id)


@shared_task
def run(job_id: str) -> None:
    with timezone.override(Club.current().zone):
        run_job(job_id)


@shared_task
def sweep() -> None:
    """Finds the work that a lost message or a killed worker left behind."""
    begin_due_seasons()
    for ladder_id in due_ladders().values_list("pk", flat=True):
        replay.apply_async((ladder_id,), expires=SECONDS_TO_EXPIRE)
    for job_id in Job.objects.filter(state=Job.State.WAITING).values_list("pk", flat=True):
        run.apply_async((str(job_id),), expires=SECONDS_TO_EXPIRE)
