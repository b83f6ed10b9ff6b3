"""The processes that make up a site."""

import logging
import signal
from threading import Thread
from typing import Any

from celery import beat
from django.conf import settings

from laureate.celery import app
from laureate.ops.static_files import publish_static_files
from laureate.ops.supervisor import Service

logger = logging.getLogger(__name__)

WEB_THREADS = 4  # With more, a write waits so long for its turn on the core that others queue.


def web_server(host: str, port: int) -> Service:
    return Service(
        "web server",
        [
            "granian",
            "laureate.wsgi:application",
            "--interface=wsgi",
            f"--host={host}",
            f"--port={port}",
            f"--workers={settings.WEB_PROCESSES}",
            f"--blocking-threads={WEB_THREADS}",
            "--respawn-failed-workers",
            "--log-level=error",
        ],
        {
            "LAUREATE_POOL_SIZE": str(WEB_THREADS),
            "LAUREATE_STATIC_VERSION": "" if settings.DEBUG else publish_static_files(),
        },
    )


def worker(queue: str) -> Service:
    return Service(
        f"worker for {queue}",
        [
            "celery",
            "--app=laureate.celery",
            "--quiet",
            "--skip-checks",
            "worker",
            f"--queues={queue}",
            f"--hostname={queue}@%h",
            f"--concurrency={settings.WORKER_PROCESSES}",
            "--without-gossip",
            "--without-heartbeat",
            "--without-mingle",
        ],
        # Celery warns root at length, because of pickled messages. Ours are JSON.
        {"PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges"},
        # Every task is safe to repeat, so none is worth waiting for.
        stop_signal=signal.SIGKILL,
    )


class Scheduler(beat.Scheduler):
    """Keeps no file, which a crash could leave broken, and logs a missed beat in one line."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            logger.warning("The clock missed a beat. %s", error)


def start_beat() -> None:
    """Celery's clock, in a thread of this process."""
    clock = beat.Service(app, scheduler_cls=Scheduler)
    Thread(target=clock.start, name="beat", daemon=True).start()
