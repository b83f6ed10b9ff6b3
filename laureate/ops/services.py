"""The processes that make up a site, and the supervisor that keeps them running."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Thread
from typing import Any, Self

from celery import beat
from django.conf import settings

from laureate.celery import app
from laureate.ops.static_files import publish_static_files

logger = logging.getLogger(__name__)

SECONDS_TO_STOP = 5
SECONDS_BETWEEN_STARTS = 3
# Reading standard input ends only when the supervisor is gone, even by kill -9.
WITH_LIFELINE = 'exec 3<&0; (read _ <&3; kill -9 0) & exec "$@"'
WEB_THREADS = 4  # With more, a write waits so long for its turn on the core that others queue.


@dataclass
class Service:
    """A Python module that runs in a process group of its own, with whatever it forks."""

    name: str
    arguments: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    ends_by_itself: bool = True  # Whether it is asked to stop, and waited for.


class Child:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", WITH_LIFELINE, "sh", sys.executable, "-P", "-m", *service.arguments],
            stdin=subprocess.PIPE,
            # The same code as this process runs, whichever folder it was started in.
            env=os.environ | service.environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )

    def is_due_for_restart(self) -> bool:
        has_rested = time.monotonic() - self.started_at > SECONDS_BETWEEN_STARTS
        return has_rested and self.process.poll() is not None

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS says the latter of zombies.
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


class Supervisor:
    """Takes its processes down with it."""

    def __init__(self) -> None:
        self.children: list[Child] = []
        self.is_stopping = False

    def __enter__(self) -> Self:
        signal.signal(signal.SIGINT, self._note_stop)
        signal.signal(signal.SIGTERM, self._note_stop)
        return self

    def __exit__(self, *exception: object) -> None:
        for child in self.children:
            if child.service.ends_by_itself:
                child.process.terminate()
            else:
                child.kill()  # With its forks, which would otherwise die noisily without it.
        deadline = time.monotonic() + SECONDS_TO_STOP
        for child in self.children:
            if child.service.ends_by_itself:
                with suppress(subprocess.TimeoutExpired):
                    child.process.wait(deadline - time.monotonic())
                child.kill()

    def _note_stop(self, *signal_and_frame: object) -> None:
        self.is_stopping = True

    def start(self, service: Service) -> Child:
        self.children.append(Child(service))
        return self.children[-1]

    def watch(self, until: Callable[[], bool] = lambda: False) -> None:
        """Restarts whatever ends, until the condition holds or a signal says to stop."""
        while not (self.is_stopping or until()):
            for index, child in enumerate(self.children):
                if child.is_due_for_restart():
                    name, status = child.service.name, child.process.returncode
                    logger.error("The %s ended with status %d. Starting it again.", name, status)
                    child.kill()
                    self.children[index] = Child(child.service)
            time.sleep(0.1)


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
        ends_by_itself=False,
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
