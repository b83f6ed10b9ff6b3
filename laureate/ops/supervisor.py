"""Forks a site's processes, restarts those that end, and leaves none behind.

Forks share the memory of whatever was imported before them. A fork must inherit no thread and no
connection to the database, so the supervisor keeps neither.
"""

import gc
import logging
import multiprocessing
import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from django.db import connections
from setproctitle import setproctitle

logger = logging.getLogger(__name__)

SECONDS_TO_STOP = 5
SECONDS_BETWEEN_STARTS = 3
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# Reading standard input ends only when the supervisor is gone, even by kill -9.
KILL_GROUP_AFTER_INPUT = ["/bin/sh", "-c", "read _; kill -9 0"]


@dataclass
class Service:
    """A function that runs in a process group of its own, with whatever it forks."""

    name: str
    run: Callable[[], object]
    ends_by_itself: bool = False  # Whether it is asked to stop, and waited for.


class Child:
    def __init__(self, service: Service, lifeline: tuple[int, int]) -> None:
        self.service = service
        self.started_at = time.monotonic()
        connections.close_all()
        gc.freeze()  # A collection writes to every object that it visits, which unshares it.
        self.process = multiprocessing.get_context("fork").Process(
            name=service.name, target=self._run, args=lifeline
        )
        self.process.start()

    def _run(self, reading_end: int, writing_end: int) -> None:
        os.setsid()
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        os.close(writing_end)
        subprocess.Popen(KILL_GROUP_AFTER_INPUT, stdin=reading_end)
        setproctitle(f"laureate {self.service.name}")
        self.service.run()

    def has_ended(self) -> bool:
        return not self.process.is_alive()

    def is_due_for_restart(self) -> bool:
        return time.monotonic() - self.started_at > SECONDS_BETWEEN_STARTS and self.has_ended()

    def kill(self) -> None:
        assert self.process.pid
        # A new process has no group yet, and macOS refuses one that holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()


class Supervisor:
    """Takes its processes down with it."""

    def __init__(self) -> None:
        self.children: list[Child] = []
        self.is_stopping = False
        self.lifeline = os.pipe()

    def __enter__(self) -> Self:
        for number in STOP_SIGNALS:
            signal.signal(number, self._note_stop)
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
                child.process.join(deadline - time.monotonic())
                child.kill()

    def _note_stop(self, *signal_and_frame: object) -> None:
        self.is_stopping = True

    def start(self, service: Service) -> Child:
        self.children.append(Child(service, self.lifeline))
        return self.children[-1]

    def run_once(self, service: Service) -> int:
        """Returns the service's exit status, which is not 0 if a signal cut it short."""
        child = Child(service, self.lifeline)
        self.watch(until=child.has_ended)
        child.kill()
        return child.process.exitcode or 0

    def watch(self, until: Callable[[], bool] = lambda: False) -> None:
        """Restarts whatever ends, until the condition holds or a signal says to stop."""
        while not (self.is_stopping or until()):
            for index, child in enumerate(self.children):
                if child.is_due_for_restart():
                    name, status = child.service.name, child.process.exitcode
                    logger.error("The %s ended with status %d. Starting it again.", name, status)
                    child.kill()
                    self.children[index] = Child(child.service, self.lifeline)
            time.sleep(0.1)
