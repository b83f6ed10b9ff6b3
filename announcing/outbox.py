"""Who sends what: a thread for each lane, so that no receiver waits for another.

Each webhook is a lane. Members who are told in the same way share one, as they share its server.
"""

import logging
import time
from collections import defaultdict
from threading import Lock, Thread
from typing import NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef, Q

from announcing.delivering import deliver_next
from announcing.models import Delivery, Receiver
from announcing.reading import latest_change, run_readers
from announcing.webhooks import stop_barred_webhooks
from core.locks import exclusive

logger = logging.getLogger(__name__)

# Each has a connection to the database. Lanes that are failing can take only half of them.
MOST_THREADS = 16
SECONDS_IN_A_TURN = 30


class Lane(NamedTuple):
    name: str
    receivers: list[Receiver]  # Those that work come first.

    @property
    def is_failing(self) -> bool:
        return self.receivers[0].failures > 0


_threads: dict[str, Thread] = {}
_started_at: dict[str, float] = {}
_starting = Lock()


def start_sending() -> None:
    """Returns at once. A worker's process that is told to end waits for these threads."""
    lanes = _prepared_lanes()
    with _starting:
        lanes.sort(key=lambda lane: (lane.is_failing, _started_at.get(lane.name, 0)))
        for lane in lanes:
            busy = {name for name, thread in _threads.items() if thread.is_alive()}
            most = MOST_THREADS // 2 if lane.is_failing else MOST_THREADS
            if lane.name not in busy and len(busy) < most:
                _started_at[lane.name] = time.monotonic()
                _threads[lane.name] = Thread(target=_in_thread, args=[lane])
                _threads[lane.name].start()


def send_now() -> None:
    """The same, one lane after another in this thread."""
    for lane in _prepared_lanes():
        _take_turn(lane)


def _prepared_lanes() -> list[Lane]:
    run_readers()
    stop_barred_webhooks()
    has_waiting = Exists(Delivery.objects.due().filter(receiver=OuterRef("pk")))
    due = Receiver.objects.due().filter(has_waiting | Q(account=None, cursor__lt=latest_change()))
    lanes = defaultdict(list)
    for receiver in due.order_by("failures", "pk"):
        name = receiver.transport if receiver.account_id else receiver.pk
        lanes[f"outbox-{name}"].append(receiver)
    return [Lane(*lane) for lane in lanes.items()]


def _in_thread(lane: Lane) -> None:
    try:
        _take_turn(lane)
    except Exception:
        logger.exception("Sending on %s broke off, until the next sweep", lane.name)
    finally:
        connection.close()


def _take_turn(lane: Lane) -> None:
    end = time.monotonic() + SECONDS_IN_A_TURN
    with exclusive(lane.name) as acquired:
        for receiver in lane.receivers if acquired else ():
            while time.monotonic() < end and deliver_next(receiver.pk):
                pass
