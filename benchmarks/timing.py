import statistics
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best_of(runs: int, work: Callable[[], object]) -> float:
    return min(seconds(work) for _ in range(runs))


def median_of(runs: int, work: Callable[[], object]) -> float:
    return statistics.median(seconds(work) for _ in range(runs))


def peak_megabytes(pid: int | str = "self") -> float:
    """A process's peak resident memory. Unlike `getrusage`, it leaves out the parent's."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    return int(status["VmHWM"].split()[0]) / 1024
