"""Gives back the memory that a busy spell has left in web processes, by replacing them.

Python cannot return memory in which a few objects live on, and a new fork costs almost none.
"""

import ctypes
import mmap
import re
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any
from wsgiref.types import WSGIEnvironment

from django.core.signals import request_started
from granian.server import MPServer

SECONDS_OF_QUIET = 20  # Replacing a process closes its connections, so it waits for a pause.
MOST_UNSHARED_KB = 30 * 1024  # For the average process.
# Monitors, load balancers and pages that poll never pause, and take little memory.
ROUTINE = re.compile(r"/health\b|/static/|.*\?showing=")


class Refresher(Thread):
    """Make it before the server forks, so that every process notes its requests here."""

    def __init__(self, server: MPServer) -> None:
        super().__init__(name="refresher", daemon=True)
        self.server = server
        self.busy_at = ctypes.c_double.from_buffer(mmap.mmap(-1, 8))  # Shared with every fork.
        request_started.connect(self._note_request, weak=False)

    def _note_request(self, environ: WSGIEnvironment, **details: Any) -> None:
        if not ROUTINE.match(f"{environ['PATH_INFO']}?{environ['QUERY_STRING']}"):
            self.busy_at.value = time.monotonic()

    def run(self) -> None:
        checked = 0.0
        while True:
            time.sleep(SECONDS_OF_QUIET / 20)
            busy_at = self.busy_at.value
            if busy_at > checked and time.monotonic() - busy_at > SECONDS_OF_QUIET:
                checked = busy_at
                sizes = [_unshared_kb(worker.inner.pid) for worker in self.server.wrks]
                if sum(sizes) > MOST_UNSHARED_KB * len(sizes):
                    # Each new process starts first. The old one then finishes its replies.
                    self.server.signal_handler_reload()


def _unshared_kb(pid: int | None) -> int:
    with suppress(OSError):  # The process has ended, or this is not Linux.
        usage = Path(f"/proc/{pid}/smaps_rollup").read_text()
        return sum(map(int, re.findall(r"Private_Dirty: +(\d+)", usage)))
    return 0
