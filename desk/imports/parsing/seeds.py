"""Whether the number in “Ann (2)” is her seed, or tells her from another Ann."""

import re
from collections import defaultdict
from collections.abc import Collection

from players.lookup import match_names
from players.spelling import name_key

NUMBERED = re.compile(r"(.+?) ?\(([1-9]\d?)\)")


def without_seeds(texts: Collection[str]) -> dict[str, str]:
    """The plain names for those of a file's that end in a seed.

    Namesakes are counted 1, 2, 3 under one name, and seeds run across different names. So the
    numbers are seeds if half of them have no such neighbour, in the file or on the site. Even
    then, a name that has two numbers may be two people's, and keeps them.
    """
    numbered = {
        text: (found[1], int(found[2])) for text in texts if (found := NUMBERED.fullmatch(text))
    }
    if not numbered:
        return {}
    neighbours = {text: _neighbours(*numbered[text]) for text in numbered}
    on_site = match_names({*numbered}.union(*neighbours.values()))
    known = {name_key(text) for text in texts} | {name_key(t) for t in on_site if on_site[t]}
    lone = [
        text
        for text in numbered
        if not on_site[text] and known.isdisjoint(map(name_key, neighbours[text]))
    ]
    if 2 * len(lone) < len(numbered):
        return {}
    numbers = defaultdict(set)
    for name, number in numbered.values():
        numbers[name_key(name)].add(number)
    return {text: name for text, (name, _n) in numbered.items() if len(numbers[name_key(name)]) < 2}


def _neighbours(name: str, number: int) -> list[str]:
    """How the namesake before this one would be written, or the one after the first."""
    if number == 2:
        return [name, f"{name} (1)"]
    return [f"{name} ({number - 1 or 2})"]
