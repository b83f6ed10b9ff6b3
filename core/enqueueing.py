import logging

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)


def enqueue(task: str, *args: int | str) -> None:
    """Tells a worker, after this transaction, of work that the database already records.

    The message only saves time. If it is lost, the sweep finds the work.
    """

    def send() -> None:
        try:
            current_app.send_task(task, args, retry=False, ignore_result=True)
        except (OperationalError, OSError) as error:
            logger.warning("The broker is away, so %s waits for the sweep: %s", task, error)

    transaction.on_commit(send, robust=True)
