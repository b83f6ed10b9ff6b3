"""How a name is stored, compared, searched for and put in an address."""

import re
import unicodedata
from collections.abc import Callable
from itertools import count

from anyascii import anyascii
from django.utils.text import slugify
from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal

LONGEST_NAME = 80

# Soft hyphens, joiners, direction marks and variation selectors: they show no letter of their own.
INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]")
# These would turn round the text that follows a name.
DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
# What keyboards give for an apostrophe, as a key holds it. The last is an acute accent.
APOSTROPHES = ("'", "’", "‘", "ʼ", "`", "′", " \u0301")
APOSTROPHE = re.compile("|".join(APOSTROPHES))


def name_key(text: str) -> str:
    """Equal for two spellings that differ only in case, spacing or Unicode form.

    Keys are stored, also within fingerprints and digests, so this has to stay as it is.
    """
    visible = INVISIBLE.sub("", UNSTORABLE.sub("\ufffd", text))
    folded = unicodedata.normalize("NFKC", visible).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def loose_key(text: str) -> str:
    """Equal also for `O'Dell` and `O’Dell`."""
    return APOSTROPHE.sub("'", name_key(text))


def keys_like(text: str) -> set[str]:
    """The keys that this name may be stored under, whichever apostrophe it was typed with."""
    key = name_key(text)
    return {key, *(APOSTROPHE.sub(mark, key) for mark in APOSTROPHES if APOSTROPHE.search(key))}


def sort_key(text: str) -> str:
    """Puts Émile among the Es and Łukasz among the Ls. Other alphabets keep their own order."""
    return "".join(
        anyascii(letter) if unicodedata.name(letter, "").startswith("LATIN") else letter
        for letter in unicodedata.normalize("NFD", loose_key(text))
        if not unicodedata.combining(letter)
    ).lower()


def search_key(text: str) -> str:
    """The name without accents and in Latin letters, so that `ase` finds `Åse`."""
    return anyascii(name_key(text)).lower()


def tidy_name(text: str, field: str = "name") -> str:
    """The name as it is stored and shown."""
    if UNSTORABLE.search(text):
        raise Refusal(_("A name cannot hold control characters."), field)
    name = " ".join(unicodedata.normalize("NFC", DIRECTION_OVERRIDES.sub("", text)).split())
    if not name_key(name):
        raise Refusal(_("A name cannot be empty."), field)
    if len(name) > LONGEST_NAME:
        raise Refusal(
            ngettext(
                "“%(start)s…” is longer than the %(limit)d character a name may have.",
                "“%(start)s…” is longer than the %(limit)d characters a name may have.",
                LONGEST_NAME,
            )
            % {"start": name[:20], "limit": LONGEST_NAME},
            field,
        )
    return name


def slug_stem(text: str, fallback: str) -> str:
    return slugify(anyascii(text))[:70].strip("-") or fallback


def first_free(stem: str, is_taken: Callable[[str], bool]) -> str:
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if not is_taken(slug))


def free_slug(text: str, fallback: str, is_taken: Callable[[str], bool]) -> str:
    """The obvious slug for `text`, numbered if it has to be."""
    return first_free(slug_stem(text, fallback), is_taken)
