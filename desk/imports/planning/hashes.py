"""Numbers that stand for values, and finding equal ones among millions.

They are stored, so the arithmetic of `mixed` and `digest` has to stay as it is.
"""

from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints

Hashes = NDArray[np.uint64]


def mixed(*columns: NDArray[Any]) -> Hashes:
    """One number for each row of these columns, by SplitMix64's finaliser."""
    mix = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mix += column.view(np.uint64) if column.itemsize == 8 else column.astype(np.uint64)
        mix += np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mix ^= mix >> np.uint64(shift)
            mix *= np.uint64(factor)
    return mix


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) if text else 0


def repeats(keys: NDArray[Any]) -> Ints:
    """For each key, how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    counts, ordered = np.empty(len(keys), np.int64), keys[order]
    counts[order] = np.arange(len(keys)) - np.searchsorted(ordered, ordered)
    return counts


def numbered(keys: Hashes) -> Hashes:
    """The keys made distinct: equal ones are told apart by which comes first, second and so on."""
    return mixed(keys, repeats(keys))


def find(wanted: NDArray[Any], keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """The positions of those wanted that are among the keys, and where each first is there."""
    if not len(keys):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    order = np.argsort(keys, kind="stable")
    places = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    found = np.flatnonzero(keys[places] == wanted)
    return found, places[found]


def count_among(wanted: NDArray[Any], ordered: NDArray[Any]) -> int:
    """How many of those wanted are among the sorted keys."""
    if not len(ordered):
        return 0
    wanted = np.sort(wanted)  # Searching in order is several times quicker.
    places = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return int(np.count_nonzero(ordered[places] == wanted))


def match_keys(keys: Hashes, these: Ints, other_keys: Hashes, those: Ints) -> tuple[Ints, Ints]:
    """Matches some positions in `keys` with some in `other_keys`, each at most once."""
    one, other = find(numbered(keys[these]), numbered(other_keys[those]))
    return these[one], those[other]
