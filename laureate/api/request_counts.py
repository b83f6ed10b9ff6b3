"""How many requests a caller has made this minute, to any process. No database is written to."""

import logging
import time
from functools import cache
from typing import Any

from celery import current_app
from django.conf import settings

from laureate.ops.cache import disguised_key
from laureate.ops.shared_memory import shared_integers

logger = logging.getLogger(__name__)

MINUTE = 60
SLOTS = 2**14
SECONDS_WITHOUT_REDIS = 10


class MachineCounts:
    """Has no lock, which a killed process could keep, so a rare request goes uncounted."""

    def __init__(self) -> None:
        self.holders, self.counts = shared_integers(SLOTS), shared_integers(SLOTS)

    def add(self, counter: str) -> int:
        holder = hash(counter)
        slot = holder % SLOTS
        if self.holders[slot] != holder:  # Nobody is held back by another caller's requests.
            self.holders[slot], self.counts[slot] = holder, 0
        self.counts[slot] += 1
        return self.counts[slot]


class RedisCounts:
    """Counts for all machines. While Redis is away, few requests wait to find that out."""

    next_try = 0.0

    def add(self, counter: str) -> int:
        from kombu.exceptions import OperationalError
        from redis import RedisError  # A site without Redis never needs its memory.

        if time.monotonic() < self.next_try:
            return 0
        key = f"laureate:requests:{disguised_key(counter)}"
        try:
            count: int = _redis().pipeline().incr(key).expire(key, MINUTE).execute()[0]
        except (RedisError, OperationalError) as error:
            logger.warning("Redis is away, so this machine counts requests alone: %s", error)
            self.next_try = time.monotonic() + SECONDS_WITHOUT_REDIS
            return 0
        return count


@cache
def _redis() -> Any:
    """Through Celery, whose reading of REDIS_URL and whose timeouts then hold here too."""
    channel: Any = current_app.connection_for_write().channel()
    return channel.client


on_this_machine, on_all_machines = MachineCounts(), RedisCounts()


def count_request(caller: str) -> int:
    counter = f"{int(time.time() // MINUTE)}:{caller}"
    count = on_this_machine.add(counter)
    return max(count, on_all_machines.add(counter)) if settings.REDIS_URL else count
