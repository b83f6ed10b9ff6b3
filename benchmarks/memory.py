"""The memory of a whole site. PSS counts each shared page once, among the processes that map it."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from tests.laureate.ops.site import descendants

SECONDS_BETWEEN_SAMPLES = 0.2


def megabytes(pid: int, *, with_itself: bool = True) -> float:
    """Of a process and all its descendants, among which PostgreSQL is no part of a site."""
    kilobytes = 0
    for each in [*descendants(pid), *[pid] * with_itself]:
        with suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
            if Path(f"/proc/{each}/comm").read_text().strip() == "postgres":
                continue
            lines = Path(f"/proc/{each}/smaps_rollup").read_text().splitlines()
            kilobytes += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return kilobytes / 1024


def peak_during(work: Callable[[], object], sample: Callable[[], float]) -> float:
    with ThreadPoolExecutor(1) as thread:
        working, peak = thread.submit(work), sample()
        while not working.done():
            time.sleep(SECONDS_BETWEEN_SAMPLES)
            peak = max(peak, sample())
        working.result()
    return peak
