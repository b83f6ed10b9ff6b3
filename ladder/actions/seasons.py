"""Adding, changing and removing seasons. None of it touches a game or a lifetime rating."""

from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from core.dates import days_in_words, written
from core.languages import in_english
from core.locks import write_lock
from core.refusals import Refusal
from ladder.actions.previews import previewable
from ladder.actions.season_edits import (
    SeasonEdit,
    State,
    check_days,
    editing_seasons,
    set_state,
    state_of,
)
from ladder.events.journal import changing
from ladder.models import Actor, Change, Ladder, Season
from ladder.seasons import (
    ONE_DAY,
    RULES,
    Series,
    has_seasons_due,
    rankings_for,
    store_due_seasons,
)


def _check_repeat(months: int) -> None:
    if months not in Ladder.Repeat.values:
        raise Refusal(_("Seasons can repeat monthly, quarterly or yearly."), "repeat")


def add_season(
    ladder: Ladder,
    *,
    first_day: date,
    last_day: date | None = None,
    repeat: int = 0,
    opens_first: bool | None = None,
    by: Actor,
    **details: Any,
) -> Season:
    """With `repeat`, a number of months, it is the first of a series.

    `details` are its name, which is otherwise made from its days, and its `RULES`.
    """
    _check_repeat(repeat)
    check_days(first_day, last_day or first_day)
    with editing_seasons(ladder, by, "") as edit:
        ladder = edit.ladder
        details.setdefault("ranked_by", next(iter(rankings_for(ladder))))
        season = Season(ladder=ladder, first_day=first_day, **details)
        if repeat:
            _add_series(edit, season, last_day, repeat)
        elif last_day is None:
            raise Refusal(_("A season that does not repeat needs a last day."), "last_day")
        elif ladder.season_months and ladder.seasons_until and first_day > ladder.seasons_until:
            message = _("Seasons begin by themselves after %s. Stop them repeating first.")
            raise Refusal(message % written(ladder.seasons_until, "long_day"), "first_day")
        else:
            season.last_day = last_day
            edit.save(season)
        if opens_first is not None:
            ladder.opens_on_season = opens_first
    return season


def _add_series(edit: SeasonEdit, first: Season, last_day: date | None, months: int) -> None:
    """It fills the days up to the next season. Without one, it goes on by itself."""
    ladder, series = edit.ladder, Series(first.first_day, months)
    following = ladder.seasons.filter(first_day__gt=first.first_day).first()
    if following:
        series.last_day = following.first_day - ONE_DAY
    first.last_day = last_day or series.end_of_season_on(first.first_day)
    edit.save(first)
    if following:
        Season.objects.bulk_create(series.after(first, series.last_day, edit.slugs()))
    else:
        ladder.season_months, ladder.seasons_counted_from = months, first.first_day


@previewable("season.change")
def change_season(
    ladder: Ladder, slug: str, details: State, *, later: bool = False, by: Actor, reason: str = ""
) -> Change:
    """Changes the `DETAILS` given. With `later`, the seasons after it take its rules too.

    Its address stays, so that links and embeds go on working.
    """
    with editing_seasons(ladder, by, reason) as edit:
        season = edit.find(slug)
        with in_english():
            days = days_in_words(season.first_day, season.last_day)
        if season.name == days:
            season.name = ""  # Such a name follows its days.
        edit.save(set_state(season, details))
        if later:
            following = edit.ladder.seasons.filter(first_day__gt=season.first_day)
            following.update(**state_of(season, RULES))
    return edit.change


@previewable("season.remove")
def remove_season(
    ladder: Ladder, slug: str, *, later: bool = False, by: Actor, reason: str = ""
) -> Change:
    """With `later`, those after it go too. Without the latest, seasons no longer repeat."""
    with editing_seasons(ladder, by, reason) as edit:
        season, seasons = edit.find(slug), edit.ladder.seasons
        if later or season.last_day == edit.ladder.seasons_until:
            edit.ladder.season_months = 0
        if later:
            seasons.filter(first_day__gt=season.first_day).delete()
        season.delete()
    return edit.change


def plan_seasons(
    ladder: Ladder, *, repeat: int | None = None, opens_first: bool | None = None, by: Actor
) -> Change:
    """Says what follows the latest season, and whether the leaderboard opens on the running one."""
    with editing_seasons(ladder, by, "") as edit:
        ladder = edit.ladder
        if not ladder.seasons_until:
            raise Refusal(_("Add a season first."))
        if repeat is not None and repeat != ladder.season_months:
            _check_repeat(repeat)
            ladder.season_months = repeat
            ladder.seasons_counted_from = ladder.seasons_until + ONE_DAY
        if opens_first is not None:
            ladder.opens_on_season = opens_first
    return edit.change


def begin_due_seasons() -> None:
    for ladder in filter(has_seasons_due, Ladder.objects.filter(season_months__gt=0)):
        with write_lock():
            store_due_seasons(Ladder.objects.get(pk=ladder.pk))


def follow_time_zone(by: Actor) -> None:
    """Call this in the transaction that changed the site's zone: days now hold other games."""
    with changing(by) as journal:
        for ladder in Ladder.objects.exclude(seasons_until=None):
            journal.mark_stale(ladder, None)
