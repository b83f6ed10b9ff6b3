"""The table of words in `words.toml`, ready for looking up."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

from anyascii import anyascii

NOT_A_LETTER = re.compile(r"[^a-z0-9]+")
TABLE: dict[str, dict[str, list[str]]] = tomllib.loads(
    files(__package__).joinpath("words.toml").read_text("utf-8")
)


@lru_cache(maxsize=2**14)
def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation, in Latin letters."""
    return NOT_A_LETTER.sub("", anyascii(text).lower())


class Words:
    """One section of the table."""

    def __init__(self, section: str) -> None:
        self.meanings: dict[str, str] = {}
        self.ranks: dict[str, int] = {}  # How far along its string each word comes.
        for meaning, languages in TABLE[section].items():
            for words in [meaning, *languages]:
                for rank, word in enumerate(filter(None, map(fold, words.split(",")))):
                    self.meanings.setdefault(word, meaning)
                    self.ranks.setdefault(word, rank + (words != meaning))

    def __call__(self, text: str) -> str:
        """What `text` means, or nothing."""
        return self.meanings.get(fold(text), "")


COLUMNS, NOUNS, SIDES = Words("columns"), Words("nouns"), Words("sides")
FLAGS, RESULTS, INCIDENTS = Words("flags"), Words("results"), Words("incidents")
UNRATED, GAMMONS, OUTCOMES = Words("unrated"), Words("gammons"), Words("outcomes")
ROLES, FATES, STAGES = Words("roles"), Words("fates"), Words("stages")
MONTHS, PADDING, NAME_PARTS = Words("months"), Words("padding"), Words("name_parts")
