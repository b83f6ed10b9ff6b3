"""The names that the site gives to club nights and to the parts of an event."""

from datetime import date
from functools import lru_cache

from django.utils.translation import gettext as _

from core.dates import written
from core.languages import in_english
from core.stock_phrases import translated

PART_JOINT = ", "  # Between the name of an event and the label of its part.


@lru_cache(maxsize=1024)
def night_name(day: date) -> str:
    """As it is stored."""
    with in_english():
        return _night_on(day)


def shown_name(name: str, first_day: date | None) -> str:
    if first_day and name == night_name(first_day):
        return _night_on(first_day)
    event, joint, part = name.rpartition(PART_JOINT)
    return event + joint + translated(part) if joint else name


def _night_on(day: date) -> str:
    return _("Club night, %s") % written(day)
