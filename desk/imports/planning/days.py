from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from core.arrays import Flags, Ints, from_micros, to_micros


class Days:
    """The club's calendar around some times, for finding the days of millions at once."""

    def __init__(self, times: Ints, zone: ZoneInfo) -> None:
        self.first, last = (
            from_micros(moment).astimezone(zone).date() for moment in (times.min(), times.max())
        )
        days = map(self.date_of, range((last - self.first).days + 2))
        self.midnights = np.array([to_micros(datetime.combine(d, time(), zone)) for d in days])

    def span_of(self, times: Ints) -> tuple[datetime, datetime]:
        """From the start of the first one's day to the end of the last one's."""
        first, last = self.numbers(np.array([times.min(), times.max()]))
        return from_micros(self.midnights[first]), from_micros(self.midnights[last + 1] - 1)

    def numbers(self, times: Ints) -> Ints:
        return np.searchsorted(self.midnights, times, "right") - 1

    def are_midnight(self, times: Ints) -> Flags:
        """Such a time most likely stands for a whole day."""
        flags: Flags = self.midnights[self.numbers(times)] == times
        return flags

    def date_of(self, number: int) -> date:
        return self.first + timedelta(days=int(number))
