"""A Celery pool whose processes exist only while there is work for them.

Celery's own keeps every process for good, with all that its largest task left behind, and needs a
worker for each queue that must not wait for another.
"""

import gc
import logging
import multiprocessing
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

from billiard.compat import mem_rss
from celery.concurrency.base import BasePool
from django.conf import settings
from setproctitle import setproctitle

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 0.1
SECONDS_BEFORE_ANOTHER_PROCESS = 0.3  # Most tasks end sooner, so the next can use their process.
SECONDS_IDLE = 5
MOST_GROWTH_KB = 40 * 1024


@dataclass(frozen=True)
class Call:
    """Equal to any other call of the same task with the same arguments."""

    task: str
    body: bytes
    function: Callable[..., object] = field(compare=False)
    arguments: tuple[Any, ...] = field(compare=False)
    arrived_at: float = field(compare=False, default_factory=time.monotonic)


def _run_calls(queue: str, pipe: Connection) -> None:
    """Answers each call with whether this process has grown too large to keep."""
    # A collection would unshare what it visits. Frozen in the worker, garbage would stay for good.
    gc.freeze()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    setproctitle(f"laureate {queue}")
    largest = mem_rss() + MOST_GROWTH_KB
    while call := pipe.recv():
        call.function(*call.arguments)
        pipe.send(mem_rss() > largest)


class Runner:
    """A process that runs one call at a time."""

    def __init__(self, queue: str) -> None:
        self.pipe, its_end = multiprocessing.Pipe()
        self.call: Call | None = None
        self.started_at = self.idle_since = time.monotonic()
        with its_end:
            fork = multiprocessing.get_context("fork")
            fork.Process(target=_run_calls, args=(queue, its_end)).start()

    def send(self, call: Call | None) -> None:
        """None tells the process to end, once any threads that its tasks started have."""
        self.call = call
        with suppress(OSError):  # It was killed, which reading the pipe will tell.
            self.pipe.send(call)


class Queue:
    """The calls that wait, and at most `limit` processes that run them."""

    def __init__(self, name: str, limit: int) -> None:
        self.name, self.limit = name, limit
        self.waiting: dict[Call, None] = {}  # An ordered set, as sweeps repeat their messages.
        self.runners: list[Runner] = []

    def listen(self, loop: Any) -> None:
        self.loop = loop
        for runner in self.runners:
            loop.add_reader(runner.pipe, self._read_answer, runner)

    def add(self, call: Call) -> None:
        self.waiting.setdefault(call)
        self.hand_out()

    def hand_out(self) -> None:
        running = {runner.call for runner in self.runners}
        for call in [call for call in self.waiting if call not in running]:
            if (runner := self._runner_for(call)) is None:
                return
            del self.waiting[call]
            runner.send(call)

    def dismiss_idle(self) -> None:
        for runner in self.runners.copy():
            if runner.call is None and time.monotonic() - runner.idle_since > SECONDS_IDLE:
                self._dismiss(runner)

    def _runner_for(self, call: Call) -> Runner | None:
        for runner in self.runners:
            if runner.call is None:
                return runner
        if self.runners:
            waited = time.monotonic() - max(call.arrived_at, self.runners[-1].started_at)
            if len(self.runners) >= self.limit or waited < SECONDS_BEFORE_ANOTHER_PROCESS:
                return None
        runner = Runner(self.name)
        self.runners.append(runner)
        self.loop.add_reader(runner.pipe, self._read_answer, runner)
        return runner

    def _read_answer(self, runner: Runner) -> None:
        try:
            is_spent = runner.pipe.recv()
        except (EOFError, OSError):
            is_spent = True
            if runner.call:
                logger.error("A process was killed during %s.", runner.call.task)
        runner.call, runner.idle_since = None, time.monotonic()
        if is_spent:
            self._dismiss(runner)
        self.hand_out()

    def _dismiss(self, runner: Runner) -> None:
        self.runners.remove(runner)
        self.loop.remove(runner.pipe)
        runner.send(None)
        runner.pipe.close()


class OnDemandPool(BasePool):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.queues = {name: Queue(name, most) for name, most in settings.QUEUE_PROCESSES.items()}
        self.timer: Any = None

    def register_with_event_loop(self, loop: Any) -> None:
        """Celery calls this again whenever it has reconnected to the broker."""
        for queue in self.queues.values():
            queue.listen(loop)
        if self.timer:
            self.timer.cancel()
        self.timer = loop.call_repeatedly(SECONDS_BETWEEN_LOOKS, self._look)

    def on_apply(self, function: Any, arguments: Any, *unused: Any, **options: Any) -> None:
        task, _, request, body, *_ = arguments
        # A message is only a wake-up, so the broker may forget it at once.
        options["accept_callback"](None, time.monotonic())
        options["callback"]((False, None, 0))
        queue = self.queues[request["delivery_info"]["routing_key"]]
        queue.add(Call(task, body, function, arguments))

    def _look(self) -> None:
        for queue in self.queues.values():
            queue.hand_out()
            queue.dismiss_idle()
        multiprocessing.active_children()  # This buries those that have ended.
