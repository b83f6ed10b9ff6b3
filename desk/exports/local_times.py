"""Columns of moments in UTC, written as `isoformat` would write them in the club's zone."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

import numpy as np
from numpy.typing import NDArray

from desk.exports.writers import Harmless

Moments = NDArray[np.datetime64]

LOCAL_LENGTH = len("2024-01-31 12:00:00")


def local_times(moments: Moments, zone: tzinfo) -> list[str | None]:
    return [moment and _written(moment, zone) for moment in moments.tolist()]


def local_times_in_order(moments: Moments, zone: tzinfo) -> Harmless:
    """Much quicker for a sorted column without gaps: a whole day mostly has one offset."""
    days, starts = np.unique(moments.astype("datetime64[D]"), return_index=True)
    texts = Harmless()
    for day, some in zip(days.tolist(), np.split(moments, starts[1:]), strict=True):
        first, last = _in_zone(day, time.min, zone), _in_zone(day, time.max, zone)
        if first.utcoffset() != last.utcoffset():
            texts += [_written(moment, zone) for moment in some.tolist()]
            continue
        shifted = some + np.timedelta64(first.utcoffset() or timedelta())
        offset = first.isoformat()[LOCAL_LENGTH:]
        joined = f"{offset},".join(np.datetime_as_string(shifted).tolist()) + offset
        texts += joined.replace("T", " ").replace(".000000", "").split(",")
    return texts


def _in_zone(day: date, clock: time, zone: tzinfo) -> datetime:
    return datetime.combine(day, clock, UTC).astimezone(zone)


def _written(moment: datetime, zone: tzinfo) -> str:
    return moment.replace(tzinfo=UTC).astimezone(zone).isoformat(" ")
