"""What a season is called if its organiser gives it no name."""

from datetime import date, timedelta
from functools import lru_cache

from dateutil.relativedelta import relativedelta
from django.utils.text import capfirst
from django.utils.translation import get_language, gettext as _

from core.dates import days_in_words, written
from core.languages import in_english


def name_for(first: date, last: date) -> str:
    """As it is stored."""
    with in_english():
        return _in_words(first, last)


def shown_name(name: str, first: date, last: date) -> str:
    return _shown_name(name, first, last, get_language())


@lru_cache(maxsize=2048)
def _shown_name(name: str, first: date, last: date, language: str) -> str:
    return capfirst(_in_words(first, last)) if name == name_for(first, last) else name


def _in_words(first: date, last: date) -> str:
    span = relativedelta(last + timedelta(days=1), first)
    months = 0 if span.days else 12 * span.years + span.months
    if months == 12:
        return str(first.year) if first.year == last.year else f"{first.year}–{last:%y}"
    if first.day == 1 and months == 1:
        return written(first, "long_month")
    if first.day == 1 and months == 3 and last.month % 3 == 0:
        return _("Q%(quarter)d %(year)d") % {"quarter": last.month // 3, "year": last.year}
    if first.day == 1 and months:
        opening = written(first, "month_in_year" if first.year == last.year else "month")
        return f"{opening} – {written(last, 'month')}"
    return days_in_words(first, last)
