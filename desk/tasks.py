from celery import shared_task

from desk.imports.storing import importing
from desk.imports.undoing import leftovers
from desk.imports.uploads import discard_abandoned


@shared_task
def sweep() -> None:
    """Clears away imports that were undone or killed, and uploads that nobody came back to."""
    discard_abandoned()
    if leftovers().exists():
        with importing(wait=False):
            pass  # Taking a turn does the clearing.
