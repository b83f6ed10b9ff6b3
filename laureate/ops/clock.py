"""Celery's beat, on the worker's own timer, where it needs neither a process nor a thread."""

import logging
from typing import Any

from celery import beat, bootsteps

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_TICKS = 0.1  # A tick sends at most one task.


class Scheduler(beat.Scheduler):
    """Keeps no file, which a crash could leave broken, and logs missed beats in one line."""

    missed_the_last = False

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            if not self.missed_the_last:
                logger.warning("The clock missed a beat. %s", error)
            self.missed_the_last = True
        else:
            self.missed_the_last = False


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
