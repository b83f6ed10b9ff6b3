"""Types for arrays, and times as arrays hold them."""

from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
# Times in arrays are microseconds since 1970.
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DAY = 86_400_000_000
NEVER = -(2**62)
FOREVER = 2**62


def to_micros(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(microseconds=1)


def from_micros(micros: int) -> datetime:
    return EPOCH + timedelta(microseconds=int(micros))


Packed = NDArray[np.void]


def bounds_of(counts: Ints | Flags) -> Ints:
    """Where runs of these lengths start, and where the last one ends."""
    bounds = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=bounds[1:])
    return bounds
