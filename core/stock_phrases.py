"""Names and reasons that the site itself writes into the record.

They are stored in English, and translated when they are shown, until somebody edits them.
"""

import re

from django.utils.translation import gettext, gettext_noop

ERASED = gettext_noop("[erased]")  # Stands where a name was, in anybody's text.
NUMBER_OR_LETTER = r"\d+|[A-Z]{1,2}"

_whole: set[str] = set()
_with_a_blank: dict[re.Pattern[str], str] = {}


def stock_phrase(text: str) -> str:
    """Marks a phrase for translation. Its `%s`, if it has one, is for a number or a letter."""
    before, blank, after = text.partition("%s")
    if blank:
        pattern = f"{re.escape(before)}({NUMBER_OR_LETTER}){re.escape(after)}"
        _with_a_blank[re.compile(pattern)] = text
    else:
        _whole.add(text)
    return text


def translated(stored: str) -> str:
    """Anybody's own text comes back as it is."""
    if stored in _whole:
        return gettext(stored)
    for pattern, phrase in _with_a_blank.items():
        if found := pattern.fullmatch(stored):
            return gettext(phrase) % found[1]
    return stored.replace(ERASED, gettext(ERASED)) if ERASED in stored else stored
