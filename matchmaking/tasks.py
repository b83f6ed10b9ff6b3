from celery import shared_task

from matchmaking.models import Match
from matchmaking.queue import tend_queues
from matchmaking.results import brought_up_to_date


@shared_task
def sweep() -> None:
    """Does what only the passing of time calls for."""
    tend_queues()
    for match in Match.objects.due().in_full().order_by("due_at"):
        brought_up_to_date(match)
