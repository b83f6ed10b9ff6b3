"""Celery's beat, on the worker's own timer, where it needs neither a process nor a thread."""

import logging
from typing import Any

from celery import beat, bootsteps

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_TICKS = 0.1  # A tick sends at most one task.


class Scheduler(beat.Scheduler):
    """Keeps no file, which a crash could leave broken, and logs a missed beat in one line."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            logger.warning("The clock missed a beat. %s", error)


class Clock(bootsteps.StartStopStep):
    """Runs while the worker is connected to the broker."""

    def __init__(self, consumer: Any, **options: Any) -> None:
        super().__init__(consumer, **options)
        self.scheduler = Scheduler(consumer.app)
        self.timer: Any = None

    def start(self, consumer: Any) -> None:
        self.timer = consumer.timer.call_repeatedly(SECONDS_BETWEEN_TICKS, self.scheduler.tick)

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()
