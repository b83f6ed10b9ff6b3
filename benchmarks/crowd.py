"""A site with very many players, whose names are as long and as alike as real ones."""

import random

from benchmarks.visiting import as_organiser
from players.models import Name, Player

SYLLABLES = [first + second for first in "bdfghklmnprstvz" for second in "aeiou"]
GIVEN_NAMES, SURNAMES = 500, 5000
AT_A_TIME = 5000


def store_crowd(players: int, seed: int) -> dict[str, str]:
    """Returns an organiser's headers."""
    rng = random.Random(seed)

    def words(count: int, syllables: range) -> list[str]:
        return ["".join(rng.choices(SYLLABLES, k=rng.choice(syllables))) for _ in range(count)]

    given, surnames = words(GIVEN_NAMES, range(2, 5)), words(SURNAMES, range(3, 6))
    keys = (f"{rng.choice(given)} {rng.choice(surnames)}" for _ in range(2 * players))
    distinct = list(dict.fromkeys(keys))[:players]
    for start in range(0, players, AT_A_TIME):
        some = Player.objects.bulk_create(
            Player(name=key.title(), key=key, slug=key.replace(" ", "-"))
            for key in distinct[start : start + AT_A_TIME]
        )
        Name.objects.bulk_create(Name.spelled(each.name, each, Name.Kind.MAIN) for each in some)
    return as_organiser()
