from celery import shared_task
from django.utils import timezone

from desk.honours.refreshing import refresh_honours
from desk.imports.storing.clearing import leftovers
from desk.imports.storing.storing import importing
from desk.imports.uploads import discard_abandoned
from desk.reports import brought_up_to_date
from ladder.actions.champions import announce_champions
from matchmaking.models import Match
from matchmaking.pairing import tend_queues
from players.models import Club


@shared_task
def sweep() -> None:
    """Clears away imports that were undone or killed, and uploads that nobody came back to."""
    discard_abandoned()
    if leftovers().exists():
        with importing(wait=False):
            pass  # Taking a turn does the clearing.


@shared_task(name="matchmaking.tasks.sweep")  # An upgraded site finds messages by this name.
def sweep_matches() -> None:
    """Does what only the passing of time calls for."""
    tend_queues()
    for match in Match.objects.due().in_full().order_by("due_at"):
        brought_up_to_date(match)


@shared_task
def sweep_honours() -> None:
    with timezone.override(Club.current().zone):
        announce_champions()
    refresh_honours()
