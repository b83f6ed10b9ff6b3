"""The worker's processes, on an event loop that the test turns by hand."""

import multiprocessing
import os
import time
from pathlib import Path
from threading import Thread

import pytest
from kombu.asynchronous import Hub

from laureate.ops import pool
from tests.laureate.ops.servers import wait_until

pytestmark = pytest.mark.processes


def sign(file: Path):
    with file.open("a") as signatures:
        print(os.getpid(), file=signatures)


def sign_and_wait(file: Path):
    sign(file)
    while not file.with_name("go").exists():
        time.sleep(0.01)


def sign_and_grow(file: Path):
    sign(file)
    return b"x" * 2048 * pool.MOST_GROWTH_KB


def sign_in_a_thread(file: Path):
    Thread(target=lambda: (time.sleep(0.2), sign(file))).start()


class Bench:
    def __init__(self, folder):
        self.folder, self.hub, self.queue = folder, Hub(), pool.Queue("test", limit=2)
        self.queue.listen(self.hub)

    def call(self, function, name):
        self.queue.add(pool.Call(function.__name__, name.encode(), function, (self.folder / name,)))

    def signatures(self, name):
        file = self.folder / name
        return file.read_text().split() if file.exists() else []

    def run_until(self, condition):
        def turn():
            self.hub.call_later(0.01, self.queue.hand_out)
            self.hub.run_once()
            return condition()

        wait_until(turn, "the pool has got that far")

    def finish(self):
        (self.folder / "go").touch()
        runners = self.queue.runners
        self.run_until(lambda: not self.queue.waiting and not any(each.call for each in runners))


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "SECONDS_BEFORE_ANOTHER_PROCESS", 0)
    monkeypatch.setattr(pool, "SECONDS_IDLE", 0)
    yield (bench := Bench(tmp_path))
    bench.finish()
    bench.queue.dismiss_idle()
    wait_until(lambda: not multiprocessing.active_children(), "every process has ended")
    bench.hub.close()


def test_no_more_calls_run_at_once_than_the_limit(bench):
    for name in "abc":
        bench.call(sign_and_wait, name)
    bench.run_until(lambda: bench.signatures("a") and bench.signatures("b"))
    bench.finish()
    assert bench.signatures("c") in (bench.signatures("a"), bench.signatures("b"))


def test_repeats_of_a_running_call_run_once_after_it_and_hold_up_no_other(bench):
    for _ in range(5):
        bench.call(sign_and_wait, "a")
    bench.call(sign, "b")
    bench.run_until(lambda: bench.signatures("b"))
    bench.finish()
    assert len(bench.signatures("a")) == 2


@pytest.mark.parametrize(("task", "processes"), [(sign, 1), (sign_and_grow, 2)])
def test_a_process_is_used_again_unless_it_has_grown(bench, task, processes):
    for _ in range(2):
        bench.call(task, "a")
        bench.finish()
    assert len(set(bench.signatures("a"))) == processes


def test_a_dismissed_process_lets_its_threads_finish(bench):
    bench.call(sign_in_a_thread, "a")
    bench.finish()
    bench.queue.dismiss_idle()
    wait_until(lambda: bench.signatures("a"), "the thread has signed")
