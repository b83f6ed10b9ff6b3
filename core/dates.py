"""The ways in which dates are written for people. Each language has its own pattern for each."""

from datetime import date, datetime
from functools import lru_cache

from django.utils import dateformat, timezone
from django.utils.translation import get_language, pgettext, pgettext_lazy

# Translators: patterns for Django's `date` filter.
SHAPES = {
    "day": pgettext_lazy("date pattern", "j M Y"),
    "long_day": pgettext_lazy("date pattern", "j F Y"),
    "day_in_year": pgettext_lazy("date pattern", "j M"),
    "long_day_in_year": pgettext_lazy("date pattern", "j F"),
    "day_in_month": pgettext_lazy("date pattern", "j"),
    "month": pgettext_lazy("date pattern", "M Y"),
    "long_month": pgettext_lazy("date pattern", "F Y"),
    "since_month": pgettext_lazy("date pattern after “since”", "F Y"),
    "month_in_year": pgettext_lazy("date pattern", "M"),
    "moment": pgettext_lazy("date pattern", "j M Y, H:i"),
    "long_moment": pgettext_lazy("date pattern", "j F Y, H:i"),
    "exact_moment": pgettext_lazy("date pattern", "j M Y, H:i:s"),
    "moment_in_year": pgettext_lazy("date pattern", "j M, H:i"),
}


def written(value: date, shape: str = "day") -> str:
    """A moment is shown in the zone that is active."""
    if isinstance(value, datetime) and timezone.is_aware(value):
        value = timezone.make_naive(value)
    return _written_in(get_language(), value, shape)


@lru_cache(maxsize=1024)  # Lists repeat the same dates, and Django is slow to write one.
def _written_in(language: str, value: date, shape: str) -> str:
    text = dateformat.format(value, str(SHAPES[shape]))
    # Translators: “no” if months are in small letters, which Django does not always know.
    return text.lower() if pgettext("months have capitals", "yes") == "no" else text


def days_in_words(first: date, last: date) -> str:
    """The first and the last day, without repeating what they share."""
    ending = written(last)
    if first == last:
        return ending
    if (first.year, first.month) == (last.year, last.month):
        return f"{written(first, 'day_in_month')}–{ending}"
    return f"{written(first, 'day_in_year' if first.year == last.year else 'day')} – {ending}"
