"""The site's languages, and which of them a browser asks for."""

from contextlib import AbstractContextManager
from functools import lru_cache

from django.conf import settings
from django.utils.formats import get_format
from django.utils.translation import get_language, get_supported_language_variant, override
from django.utils.translation.trans_real import parse_accept_lang_header

# Readers of these read Bokmål too, which Django does not know.
NORWEGIAN = {"no": "nb", "nn": "nb"}


def language_choices() -> list[tuple[str, str]]:
    return settings.LANGUAGES


def supported_language(tag: str) -> str:
    """The site's language for a tag such as “de-AT”, or "" if it has none."""
    tag = tag.lower()
    try:
        return get_supported_language_variant(NORWEGIAN.get(tag.partition("-")[0], tag))
    except LookupError:
        return ""


@lru_cache(maxsize=256)
def browser_language(accept_language: str, cookie: str = "") -> str:
    """What the visitor picked, else their browser's first that the site has, else ""."""
    tags = [cookie, *(tag for tag, weight in parse_accept_lang_header(accept_language) if weight)]
    return next(filter(None, map(supported_language, tags)), "")


def in_english() -> AbstractContextManager[None]:
    """For what is stored, and for files that programs read."""
    return override(settings.LANGUAGE_CODE)


def separators() -> dict[int, str]:
    """What the reader has in place of the English decimal point and thousands' comma."""
    return _separators_in(get_language())


@lru_cache
def _separators_in(language: str) -> dict[int, str]:
    formats = {".": "DECIMAL_SEPARATOR", ",": "THOUSAND_SEPARATOR"}
    return {ord(sign): get_format(name, language) for sign, name in formats.items()}
