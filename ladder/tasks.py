from celery import shared_task

from ladder.jobs import run_job
from ladder.models import Job
from ladder.replay.scheduling import catch_up_or_note_failure, due_ladders


@shared_task
def replay(ladder_id: int) -> None:
    catch_up_or_note_failure(ladder_id)


@shared_task
def run(job_id: str) -> None:
    run_job(job_id)


@shared_task
def sweep() -> None:
    """Finds the work that a lost message or a killed worker left behind."""
    for ladder_id in due_ladders().values_list("pk", flat=True):
        replay.delay(ladder_id)
    for job_id in Job.objects.filter(state=Job.State.WAITING).values_list("pk", flat=True):
        run.delay(str(job_id))
