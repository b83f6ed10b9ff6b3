"""Players who may be one person. These are only ever suggestions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from ladder.models import Seat
from players.models import Name, Player

SHORTEST_TO_MISTYPE = 5
MOST_ALIKE = 8  # More names than this with one likeness are a fashion, not a mistake.


def alike_pairs() -> list[tuple[int, int]]:
    """Pairs of players' ids, older first: the closest likenesses, and among those the newest.

    Alike names share a key, so no name is compared with all the others.
    """
    bearers: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
    initialled = set()
    names = Name.objects.filter(player__merged_into=None, player__is_erased=False)
    for player_id, search in names.values_list("player", "search").iterator():
        words = re.findall(r"[a-z]+|[0-9]+", search)
        for key in _likenesses(words):
            bearers[key].add(player_id)
        if len(words) > 1 and min(len(words[0]), len(words[-1])) == 1:
            initialled.add(player_id)

    distances: dict[tuple[int, int], int] = {}
    for (distance, _key), ids in bearers.items():
        for pair in combinations(sorted(ids), 2) if 1 < len(ids) <= MOST_ALIKE else ():
            # John Smith and Jane Smith are each like J. Smith, but not like each other.
            if distance < 2 or not initialled.isdisjoint(pair):
                distances[pair] = min(distance, distances.get(pair, distance))
    return sorted(distances, key=lambda pair: (distances[pair], -pair[1], -pair[0]))


def _likenesses(words: list[str]) -> Iterator[tuple[int, str]]:
    """0 for spacing, order and accents; 1 for a slip of one letter; 2 for an initial."""
    if not words:
        return
    yield 0, "".join(words)
    yield 0, "".join(sorted(words))
    letters = "".join(words)
    if len(letters) >= SHORTEST_TO_MISTYPE - 1:
        yield 1, letters
    if len(letters) >= SHORTEST_TO_MISTYPE:
        for index, letter in enumerate(letters):
            if letter.isalpha():  # Guest 11 is not a slip for Guest 1.
                yield 1, letters[:index] + letters[index + 1 :]
    if len(words) > 1 and letters.isalpha():
        yield 2, f"{words[0][0]}. {words[-1]}"
        yield 2, f"{words[0]} {words[-1][0]}."


def could_be_one(one: Player, other: Player) -> bool:
    """Not if they have met, or have been told apart on purpose."""
    if one.is_ai != other.is_ai or (one.name == other.name and one.qualifier != other.qualifier):
        return False
    if all(each.external_ids.filter(is_current=True).exists() for each in (one, other)):
        return False
    return not Seat.objects.filter(player=one, game__seats__player=other).exists()
