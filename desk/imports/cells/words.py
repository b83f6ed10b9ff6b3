"""The table of words in `words.toml`, and headings or cells that are made of several of them."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from anyascii import anyascii

NOT_A_LETTER = re.compile(r"[^a-z0-9]+")
TABLE: dict[str, dict[str, list[str]]] = tomllib.loads(
    files(__package__).joinpath("words.toml").read_text("utf-8")
)
CROSSES = dict.fromkeys(map(ord, "❌✗✘"), "no")  # Not an x, which is a tick.
LONGEST_HEADING = 40
# Sides whose order goes without saying. Any others are taken from left to right.
USUAL_SIDES = {"1": 1, "2": 2, "a": 1, "b": 2, "home": 1, "away": 2, "white": 1, "black": 2}
SHORT = ("a", "b", "ta", "tb", "pa", "pb")  # Headings of nothing but single letters.
# The nouns of a column that names a side's players, from the most telling to the least.
NAMING: tuple[set[str], ...] = (
    {"player", "name"},
    {"player"},
    {"name"},
    set(),
    {"team", "name"},
    {"team"},
    {"nickname"},
    {"player", "id"},
    {"id"},
    {"team", "id"},
)


@lru_cache(maxsize=2**14)
def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation, in Latin letters."""
    return NOT_A_LETTER.sub("", anyascii(text.translate(CROSSES)).lower())


class Words:
    """One section of the table. The `choices` of a field need no entry to be known by name."""

    def __init__(self, section: str, choices: Iterable[str] = ()) -> None:
        self.meanings: dict[str, str] = {}
        self.ranks: dict[str, int] = {}  # How far along its string each word comes.
        for meaning, languages in TABLE.get(section, {}).items():
            for words in [meaning, *languages]:
                for rank, word in enumerate(filter(None, map(fold, words.split(",")))):
                    self.meanings.setdefault(word, meaning)
                    self.ranks.setdefault(word, rank + (words != meaning))
        self.meanings = {fold(choice): choice for choice in choices} | self.meanings

    def __call__(self, text: str) -> str:
        """What `text` means, or nothing."""
        return self.meanings.get(fold(text), "")


def any_of(section: str, meaning: str) -> str:
    """A pattern for one meaning's words, as they are spelt."""
    words = filter(None, map(str.strip, ",".join(TABLE[section][meaning]).split(",")))
    return "|".join(re.escape(word).replace(r"\ ", r"[-\s]?") for word in words)


COLUMNS, NOUNS, SIDES = Words("columns"), Words("nouns"), Words("sides")
FLAGS, RESULTS, INCIDENTS = Words("flags"), Words("results"), Words("incidents")
UNRATED, GAMMONS, OUTCOMES = Words("unrated"), Words("gammons"), Words("outcomes")
ROLES, FATES, STAGES = Words("roles"), Words("fates"), Words("stages")
PLACINGS_COLUMNS, FINISHERS = Words("placings_columns"), Words("finishers")
ABSENCES = Words("absences")
MONTHS, PADDING, NAME_PARTS = Words("months"), Words("padding"), Words("name_parts")


class Parts(NamedTuple):
    """What a heading such as "Team A player 2" is made of."""

    nouns: frozenset[str]
    labels: tuple[str, ...]  # Sides and numbers, the likeliest to be the side first.
    is_sure: bool  # Whether that one is the side for certain.
    rank: int

    @property
    def naming(self) -> int | None:
        nouns = set(self.nouns) - {"partner"} - ({"team"} if "player" in self.nouns else set())
        return NAMING.index(nouns) if nouns in NAMING else None


@lru_cache(maxsize=4096)
def _words_in(text: str) -> tuple[str, ...] | None:
    """The fewest known words that spell `text`. German and Dutch write them without spaces."""
    if not text:
        return ()
    digits = re.match(r"\d+", text)
    starts = [digits[0]] if digits else []
    starts += (text[:end] for end in range(len(text), 0, -1) if not text[:end].isdigit())
    known = (word for word in starts if word.isdigit() or NOUNS(word) or SIDES(word))
    ways = [(word, *rest) for word in known if (rest := _words_in(text[len(word) :])) is not None]
    return min(ways, key=len, default=None)


def _is_plausible(words: tuple[str, ...], heading: str) -> bool:
    """Single letters can spell anything, so at most one may be run together with other words."""
    tokens = re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]", anyascii(heading).replace("'", ""))
    alone = {token.lower() for token in tokens}
    letters = [word for word in words if len(word) == 1 and word.isalpha()]
    if NOUNS(words[0]) == "filler" or (len(letters) == len(words) and fold(heading) not in SHORT):
        return False
    return sum(letter not in alone for letter in letters) < 2


def labels_in(heading: str) -> set[str]:
    return set(parts.labels) if (parts := parts_in(heading)) else set()


@lru_cache(maxsize=4096)
def parts_in(heading: str) -> Parts | None:
    words = _words_in(fold(heading)) if len(heading) <= LONGEST_HEADING else None
    if not words or not _is_plausible(words, heading):
        return None
    nouns: set[str] = set()
    sure: list[str] = []
    unsure, rank = [], 0
    for before, word in zip(("", *words), words, strict=False):
        if label := word if word.isdigit() else SIDES(word):
            is_word = len(label) > 2
            if is_word or NOUNS(before) == "team":
                sure.insert(0 if is_word else len(sure), label)
            elif NOUNS(before) != "set":
                unsure.append(label)
            else:
                nouns.add("numbered")
        elif NOUNS(word) not in ("filler", "own"):
            nouns.add(NOUNS(word))
            rank = max(rank, NOUNS.ranks[word])
    if "score" in nouns and SIDES(words[-1]) == "winner" and len(sure + unsure) > 1:
        sure.remove("winner")  # As in "Home sets won".
    if "numbered" in nouns:
        nouns.remove("numbered")
    elif "set" in nouns:
        nouns = nouns - {"set"} | {"score"}
    return Parts(frozenset(nouns), (*sure, *unsure), bool(sure), rank)
