"""Players who may be one person. These are only ever suggestions."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from core.arrays import Ints
from ladder.models import Seat
from players.models import Name, Player

SHORTEST_TO_MISTYPE = 5
MOST_ALIKE = 8  # More names than this with one likeness are a fashion, not a mistake.
SPELLING, SLIP, INITIAL = DISTANCES = range(3)
BUCKETS = 256
IDS = 2**31  # A pair is kept as one number: newer * IDS + older.


class Bearers:
    """Who has which key. A name has a key for each letter, so only their hashes are kept."""

    def __init__(self) -> None:
        self.buckets = [(array("q"), array("i")) for _ in range(BUCKETS)]

    def add(self, key: str, player_id: int) -> None:
        hashes, ids = self.buckets[hash(key) % BUCKETS]
        hashes.append(hash(key))
        ids.append(player_id)

    def take_pairs(self) -> Iterator[set[tuple[int, int]]]:
        """Those who share a key, older first. Each bucket is let go once it has been read."""
        while self.buckets:
            by_key = defaultdict(set)
            for key, player_id in zip(*self.buckets.pop(), strict=True):
                by_key[key].add(player_id)
            groups = (sorted(ids) for ids in by_key.values() if 1 < len(ids) <= MOST_ALIKE)
            yield {pair for ids in groups for pair in combinations(ids, 2)}


def alike_pairs() -> Ints:
    """Rows of two players' ids, older first: the closest likenesses, and among those the newest.

    Alike names share a key, so no name is compared with all the others.
    """
    bearers, initialled = [Bearers() for _ in DISTANCES], set()
    names = Name.objects.filter(player__merged_into=None, player__is_erased=False)
    for player_id, search in names.values_list("player", "search").iterator():
        words = re.findall(r"[a-z]+|[0-9]+", search)
        for distance, key in _likenesses(words):
            bearers[distance].add(key, player_id)
        if len(words) > 1 and min(len(words[0]), len(words[-1])) == 1:
            initialled.add(player_id)

    ranked = np.empty(0, np.int64)
    for distance in DISTANCES:
        found = np.empty(0, np.int64)
        for pairs in bearers[distance].take_pairs():
            if distance == INITIAL:  # John Smith and Jane Smith are only each like J. Smith.
                pairs = {pair for pair in pairs if not initialled.isdisjoint(pair)}
            numbers = np.array([newer * IDS + older for older, newer in pairs], np.int64)
            found = np.union1d(found, numbers)
        ranked = np.concatenate([ranked, np.setdiff1d(found, ranked)[::-1]])
    return np.column_stack([ranked % IDS, ranked // IDS])


def _likenesses(words: list[str]) -> Iterator[tuple[int, str]]:
    """The keys for spacing, order and accents, for a slip of one letter, and for an initial."""
    if not words:
        return
    yield SPELLING, "".join(words)
    yield SPELLING, "".join(sorted(words))
    letters = "".join(words)
    if len(letters) >= SHORTEST_TO_MISTYPE - 1:
        yield SLIP, letters
    if len(letters) >= SHORTEST_TO_MISTYPE:
        for index, letter in enumerate(letters):
            if letter.isalpha():  # Guest 11 is not a slip for Guest 1.
                yield SLIP, letters[:index] + letters[index + 1 :]
    if len(words) > 1 and letters.isalpha():
        yield INITIAL, f"{words[0][0]}. {words[-1]}"
        yield INITIAL, f"{words[0]} {words[-1][0]}."


def could_be_one(one: Player, other: Player) -> bool:
    """Not if they have met, or have been told apart on purpose."""
    if one.is_ai != other.is_ai or (one.name == other.name and one.qualifier != other.qualifier):
        return False
    if all(each.external_ids.filter(is_current=True).exists() for each in (one, other)):
        return False
    return not Seat.objects.filter(player=one, game__seats__player=other).exists()
