from celery import shared_task
from django.utils import timezone

from core.jobs import run_job
from core.models import Job
from ladder.actions.seasons import begin_due_seasons
from ladder.replay.scheduling import FEW_LADDERS, catch_up_or_note_failure, due_ladders
from players.models import Club

# The next sweep repeats these messages, so a busy worker may skip the old ones.
SECONDS_TO_EXPIRE = 10


@shared_task
def replay(ladder_id: int) -> None:
    catch_up_or_note_failure(ladder_id)


@shared_task
def replay_all() -> None:
    """For hundreds of ladders, a message each would cost more than their replays.

    It starts from the end, and the sweep's own messages from the front.
    """
    for ladder_id in due_ladders().reverse().values_list("pk", flat=True):
        catch_up_or_note_failure(ladder_id)


@shared_task
def run(job_id: str) -> None:
    with timezone.override(Club.current().zone):
        run_job(job_id)


@shared_task
def sweep() -> None:
    """Finds the work that a lost message or a killed worker left behind."""
    begin_due_seasons()
    due = list(due_ladders().values_list("pk", flat=True))
    for ladder_id in due[:FEW_LADDERS]:
        replay.apply_async((ladder_id,), expires=SECONDS_TO_EXPIRE)
    if len(due) > FEW_LADDERS:
        replay_all.apply_async(expires=SECONDS_TO_EXPIRE)
    for job_id in Job.objects.filter(state=Job.State.WAITING).values_list("pk", flat=True):
        run.apply_async((str(job_id),), expires=SECONDS_TO_EXPIRE)
