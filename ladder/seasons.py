"""Which seasons a ladder has. Repeating ones begin by the calendar, whether or not anything runs.

A season that is due is stored before any game can fall in it. Until then readers are given it
unsaved, with an empty table.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import cast

from dateutil.relativedelta import relativedelta
from django.utils import timezone

from ladder.kinds.checks import CLOCK_ALLOWANCE
from ladder.models import Ladder, Season
from ladder.models.season_names import name_for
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
    """`CURRENT` stands for the latest that has begun."""
    if has_seasons_due(ladder):
        return season_among(seasons_of(ladder), slug)
    if slug == CURRENT:
        return ladder.seasons.filter(first_day__lte=timezone.localdate()).last()
    return ladder.seasons.filter(slug=slug).first() if slug.isprintable() else None


def season_among(seasons: list[Season], slug: str) -> Season | None:
    """As `season_called`, for a page that lists them all anyway."""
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


def _due_after(ladder: Ladder, stored: list[Season]) -> Iterable[Season]:
    if not (stored and ladder.seasons_counted_from):
        return ()
    taken = {season.slug for season in stored}
    series = Series(ladder.seasons_counted_from, ladder.season_months)
    return series.after(stored[-1], _latest_day(), taken)


@dataclass
class Series:
    """Seasons of some months each. All are counted from one day, so the 31st outlasts February."""

    counted_from: date
    months: int
    last_day: date = date.max  # Where another season stands in its way.

    def end_of_season_on(self, day: date) -> date:
        gone = relativedelta(day, self.counted_from)
        months = (12 * gone.years + gone.months) // self.months * self.months
        while (following := self.counted_from + relativedelta(months=months)) <= day:
            months += self.months
        return min(cast(date, following) - ONE_DAY, self.last_day)

    def after(self, season: Season, until: date, taken: set[str]) -> Iterator[Season]:
        """Unsaved seasons with its rules, up to the one that holds `until`."""
        rules = {name: getattr(season, name) for name in RULES}
        while season.last_day < until:
            first_day = season.last_day + ONE_DAY
            last_day = self.end_of_season_on(first_day)
            season = Season(ladder=season.ladder, first_day=first_day, last_day=last_day, **rules)
            season.name = name_for(first_day, last_day)
            season.slug = slug_for(season.name, taken)
            taken.add(season.slug)
            yield season


def slug_for(name: str, taken: Collection[str]) -> str:
    words = name.replace("–", "-")  # Or “1–15 May” would read as the 115th.
    return free_slug(words, "season", lambda slug: slug in taken or slug in (ALL_TIME, CURRENT))
