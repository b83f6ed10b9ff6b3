"""Keeps a site's processes running, and takes them down with it."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

logger = logging.getLogger(__name__)

SECONDS_TO_STOP = 5
SECONDS_BETWEEN_STARTS = 3
# Reading standard input ends only when the supervisor is gone, even by kill -9.
WITH_LIFELINE = 'exec 3<&0; (read _ <&3; kill -9 0) & exec "$@"'


@dataclass
class Service:
    """A Python module that runs in a process group of its own, with whatever it forks."""

    name: str
    arguments: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    stop_signal: signal.Signals = signal.SIGTERM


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
    def __init__(self) -> None:
        self.children: list[Child] = []
        self.is_stopping = False

    def __enter__(self) -> Self:
        signal.signal(signal.SIGINT, self._note_stop)
        signal.signal(signal.SIGTERM, self._note_stop)
        return self

    def __exit__(self, *exception: object) -> None:
        for child in self.children:
            child.process.send_signal(child.service.stop_signal)
        deadline = time.monotonic() + SECONDS_TO_STOP
        for child in self.children:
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
