"""Which seasons a ladder has. Repeating ones begin by the calendar, whether or not anything runs.

A season that is due is stored before any game can fall in it. Until then readers are given it
unsaved, with an empty table.
"""

from collections.abc import Collection, Iterator
from datetime import date, timedelta
from typing import cast

from dateutil.relativedelta import relativedelta
from django.utils import timezone
from django.utils.dateformat import format as written
from django.utils.translation import gettext as _

from ladder.kinds.checks import CLOCK_ALLOWANCE
from ladder.models import Ladder, Season
from players.models import Club
from players.spelling import free_slug

# Addresses take these in place of a season's slug.
ALL_TIME, CURRENT = "all", "current"
RULES = ("ranked_by", "carry", "min_games")  # What a repeating season hands on.
DAYS = ("first_day", "last_day")
DETAILS = ("name", *DAYS, *RULES)  # What an organiser can change.
ONE_DAY = timedelta(days=1)


def seasons_of(ladder: Ladder) -> list[Season]:
    """Oldest first."""
    stored = list(ladder.seasons.all()) if ladder.seasons_until else []
    return [*stored, *_due_after(ladder, stored)]


def season_called(ladder: Ladder, slug: str) -> Season | None:
    return season_among(seasons_of(ladder), slug)


def season_among(seasons: list[Season], slug: str) -> Season | None:
    """`CURRENT` stands for the latest that has begun."""
    if slug == CURRENT:
        return next((season for season in reversed(seasons) if season.has_begun), None)
    return next((season for season in seasons if season.slug == slug), None)


def rankings_for(ladder: Ladder) -> dict[str, str]:
    """The ways in which this ladder's seasons can be ranked, the usual one first."""
    choices = {value: str(label) for value, label in Season.RankedBy.choices}
    if not ladder.formula.has_season_ratings:
        del choices[Season.RankedBy.RATING]
    return choices


def has_seasons_due(ladder: Ladder) -> bool:
    """It asks the database nothing, except around a repeating season's last day."""
    if not (ladder.season_months and ladder.seasons_until):
        return False
    if ladder.seasons_until > timezone.now().date() + ONE_DAY:
        return False
    with timezone.override(Club.current().zone):
        return ladder.seasons_until < _latest_day()


def store_due_seasons(ladder: Ladder) -> list[Season]:
    """Call this within `write_lock`, with the ladder as it is now."""
    if not has_seasons_due(ladder):
        return []
    with timezone.override(Club.current().zone):
        due = Season.objects.bulk_create(_due_after(ladder, list(ladder.seasons.all())))
    ladder.seasons_until = due[-1].last_day
    ladder.save(update_fields=["seasons_until"])
    return due


def _latest_day() -> date:
    """That a game could have been played on."""
    return timezone.localdate(timezone.now() + CLOCK_ALLOWANCE)


def _due_after(ladder: Ladder, stored: list[Season]) -> Iterator[Season]:
    if not (stored and ladder.seasons_counted_from):
        return
    season, taken, until = stored[-1], {season.slug for season in stored}, _latest_day()
    while season.last_day < until:
        first_day = season.last_day + ONE_DAY
        last_day = end_of_period(first_day, ladder.seasons_counted_from, ladder.season_months)
        name, rules = name_for(first_day, last_day), {r: getattr(season, r) for r in RULES}
        season = Season(ladder=ladder, name=name, first_day=first_day, last_day=last_day, **rules)
        season.slug = slug_for(name, taken)
        taken.add(season.slug)
        yield season


def end_of_period(day: date, counted_from: date, months: int) -> date:
    """Periods are all counted from one day, so that the 31st returns after February."""
    gone = relativedelta(day, counted_from)
    periods = (12 * gone.years + gone.months) // months - 1
    while (following := counted_from + relativedelta(months=periods * months)) <= day:
        periods += 1
    return cast(date, following) - ONE_DAY


def name_for(first: date, last: date) -> str:
    span = relativedelta(last + ONE_DAY, first)
    months = 0 if span.days else 12 * span.years + span.months
    if months == 12:
        return str(first.year) if first.year == last.year else f"{first.year}–{last:%y}"
    if first.day == 1 and months == 1:
        return written(first, "F Y")
    if first.day == 1 and months == 3 and last.month % 3 == 0:
        return _("Q%(quarter)d %(year)d") % {"quarter": last.month // 3, "year": last.year}
    shape = "M" if first.day == 1 and months else "j M"
    opening = written(first, shape if first.year == last.year else f"{shape} Y")
    return f"{opening} – {written(last, f'{shape} Y')}"


def slug_for(name: str, taken: Collection[str]) -> str:
    return free_slug(name, "season", lambda slug: slug in taken or slug in (ALL_TIME, CURRENT))
