"""Adding, changing and removing seasons. None of it touches a game or a lifetime rating."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import pairwise
from typing import Any

from django.utils import timezone
from django.utils.dateformat import format as written
from django.utils.translation import gettext as _, ngettext

from core.locks import write_lock
from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.actions.champions import note_past_seasons
from ladder.actions.previews import previewable
from ladder.events.base import Difference, Event, column_differences
from ladder.events.journal import Journal, changing
from ladder.kinds.checks import EARLIEST
from ladder.models import Actor, Change, Ladder, Season
from ladder.models.season import MOST_MIN_GAMES, start_of
from ladder.seasons import (
    RULES,
    end_of_period,
    has_seasons_due,
    name_for,
    slug_for,
    store_due_seasons,
)
from players.models import Club
from players.spelling import tidy_name

MOST_SEASONS = 1200
LATEST_DAY = date(2999, 12, 31)
DAYS = ("first_day", "last_day")
DETAILS = ("name", *DAYS, *RULES)
PLAN = ("season_months", "seasons_counted_from", "opens_on_season")  # The ladder's own.
SEASONS_DETAILED = 3

State = dict[str, Any]  # Some fields of a row, as JSON.


class SeasonsEvent(Event):
    """The seasons that it touched, and what it changed of the ladder's plan for them."""

    before: list[State]
    after: list[State]
    plan_before: State
    plan_after: State

    def words(self) -> dict[str, object]:
        return {"seasons": _in_words(self.after or self.before)}

    def differences(self) -> Iterator[Difference]:
        before, after = ({s["id"]: s for s in states} for states in (self.before, self.after))
        for pk in [pk for pk in before if pk in after][:SEASONS_DETAILED]:
            for label, *values in column_differences(Season, before[pk], after[pk]):
                yield Difference(f"{after[pk]['name']}: {label}", *values)
        if added := [state for pk, state in after.items() if pk not in before]:
            yield Difference(_in_words(added), "—", _span(added))
        if removed := [state for pk, state in before.items() if pk not in after]:
            yield Difference(_in_words(removed), _span(removed), "—")
        shown = {key: value for key, value in self.plan_after.items() if key != PLAN[1]}
        yield from column_differences(Ladder, self.plan_before, shown)

    def undo(self, by: Actor, reason: str) -> Change:
        with _arranging(self.change.ladders.get(), by, reason) as work:
            now, plan = work.before, work.plan_before
            left = {state["id"]: state for state in self.after}
            for state in [*self.after, *self.before]:
                if now.get(state["id"]) != left.get(state["id"]):
                    raise Conflict(_("The season “%s” has been changed since.") % state["name"])
            if any(plan[name] != value for name, value in self.plan_after.items()):
                raise Conflict(_("How seasons repeat or open has been changed since."))
            restored = {state["id"]: state for state in self.before}
            if self.plan_after.get("seasons_counted_from") and self.after:
                # Those that have begun by themselves since then go with the rule that began them.
                work.ladder.seasons.filter(first_day__gt=self.after[-1]["last_day"]).delete()
            work.ladder.seasons.filter(pk__in=left.keys() - restored.keys()).delete()
            for state in restored.values():
                work.save(_set(Season(ladder=work.ladder), state))
            _set(work.ladder, self.plan_before)
        return work.change


class SeasonsAdded(SeasonsEvent):
    action = "season.added"
    title = gettext_noop("Added %(seasons)s")


class SeasonsChanged(SeasonsEvent):
    action = "season.changed"
    title = gettext_noop("Changed %(seasons)s")


class SeasonsRemoved(SeasonsEvent):
    action = "season.removed"
    title = gettext_noop("Removed %(seasons)s")


class SeasonsPlanned(SeasonsEvent):
    action = "season.planned"
    title = gettext_noop("Changed how seasons repeat or open")


def _in_words(states: list[State]) -> str:
    if len(states) == 1:
        return _("the season “%s”") % states[0]["name"]
    return ngettext("%d season", "%d seasons", len(states)) % len(states)


def _span(states: list[State]) -> str:
    days = (states[0]["first_day"], states[-1]["last_day"])
    return " – ".join(written(date.fromisoformat(day), "j M Y") for day in days)


def _state(row: Season | Ladder, names: tuple[str, ...]) -> State:
    values = {name: getattr(row, name) for name in names}
    return {name: str(each) if isinstance(each, date) else each for name, each in values.items()}


def _set(row: Any, state: State) -> Any:
    for name, value in state.items():
        setattr(row, name, row._meta.get_field(name).to_python(value))
    return row


class _Work:
    """One write to a ladder's seasons. What it did is found by comparing before and after."""

    change: Change

    def __init__(self, ladder: Ladder) -> None:
        self.ladder = ladder
        self.before, self.plan_before = self._states(), _state(ladder, PLAN)

    def _states(self) -> dict[int, State]:
        return {s.pk: _state(s, ("id", "slug", *DETAILS)) for s in self.ladder.seasons.all()}

    def find(self, slug: str) -> Season:
        if season := self.ladder.seasons.filter(slug=slug).first():
            return season
        raise Conflict(_("That season has been removed."))

    def save(self, season: Season) -> None:
        _check(season)
        if self.ladder.seasons.filter(slug=season.slug).exclude(pk=season.pk).exists():
            raise Conflict(_("Another season is now called “%s”.") % season)
        season.save()

    def finish(self, journal: Journal) -> None:
        ladder, seasons = self.ladder, list(self.ladder.seasons.all())
        for one, other in pairwise(seasons):
            if other.first_day <= one.last_day:
                raise _overlap(one, other, self.before)
        ladder.seasons_until = seasons[-1].last_day if seasons else None
        if not (seasons and ladder.season_months):
            ladder.season_months, ladder.seasons_counted_from = 0, None
        ladder.save(update_fields=["seasons_until", *PLAN])
        count = len(seasons) + len(store_due_seasons(ladder))
        if count > max(MOST_SEASONS, len(self.before)):
            message = _("A ladder can have at most %d seasons. Start later, or make them longer.")
            raise Refusal(message % MOST_SEASONS, "first_day")

        now, plan = self._states(), _state(ladder, PLAN)
        before = [state for pk, state in self.before.items() if state != now.get(pk)]
        after = [state for pk, state in now.items() if state != self.before.get(pk)]
        replanned = [name for name in PLAN if plan[name] != self.plan_before[name]]
        if not (before or after or replanned):
            raise Refusal(_("Nothing has changed."))
        unnamed = [[state | {"name": ""} for state in states] for states in (before, after)]
        if unnamed[0] != unnamed[1]:
            since = start_of(date.fromisoformat(min(s["first_day"] for s in before + after)))
            # Short replays pass over a ladder without seasons, so a whole one clears up.
            journal.mark_stale(ladder, since if seasons else None)
        kinds = [[SeasonsPlanned, SeasonsAdded], [SeasonsRemoved, SeasonsChanged]]
        event = kinds[bool(before)][bool(after)](
            before=before,
            after=after,
            plan_before={name: self.plan_before[name] for name in replanned},
            plan_after={name: plan[name] for name in replanned},
        )
        self.change = journal.log(event, ladder)


@contextmanager
def _arranging(ladder: Ladder, by: Actor, reason: str) -> Iterator[_Work]:
    with timezone.override(Club.current().zone), write_lock():
        with changing(by, reason) as journal:
            ladder = Ladder.objects.get(pk=ladder.pk)
            store_due_seasons(ladder)
            work = _Work(ladder)
            yield work
            work.finish(journal)
        note_past_seasons(ladder, known=work.before)


def _overlap(one: Season, other: Season, before: dict[int, State]) -> Refusal:
    """It names the season that was in the way, and blames the nearer day of the other."""
    stayed = _state(one, DAYS).items() <= before.get(one.pk, {}).items()
    season, field = (one, "first_day") if stayed else (other, "last_day")
    message = _("Seasons cannot overlap, and “%(season)s” has the days %(days)s.")
    return Refusal(message % {"season": season, "days": _span([_state(season, DAYS)])}, field)


def rankings_for(ladder: Ladder) -> dict[str, str]:
    """The ways in which this ladder's seasons can be ranked, the usual one first."""
    choices = {value: str(label) for value, label in Season.RankedBy.choices}
    if not ladder.formula.has_season_ratings:
        del choices[Season.RankedBy.RATING]
    return choices


def _check(season: Season) -> None:
    for field in DAYS:
        if not EARLIEST.date() <= getattr(season, field) <= LATEST_DAY:
            message = _("The year must be from %(first)d to %(last)d.")
            raise Refusal(message % {"first": EARLIEST.year, "last": LATEST_DAY.year}, field)
    if season.last_day < season.first_day:
        raise Refusal(_("The last day cannot be before the first."), "last_day")
    if not 0 <= season.carry <= 1:
        raise Refusal(_("The carry must be from 0 to 1, not %g.") % season.carry, "carry")
    if not 0 <= season.min_games <= MOST_MIN_GAMES:
        message = _("The games needed for a rank must be from 0 to %d.")
        raise Refusal(message % MOST_MIN_GAMES, "min_games")
    if season.ranked_by not in (choices := rankings_for(season.ladder)):
        message = _("Seasons on this ladder can be ranked by: %s.")
        raise Refusal(message % ", ".join(choices), "ranked_by")
    season.name = tidy_name(season.name.strip() or name_for(season.first_day, season.last_day))


def _repeat(ladder: Ladder, months: int, counted_from: date) -> None:
    if months not in Ladder.Repeat.values:
        raise Refusal(_("Seasons can repeat monthly, quarterly or yearly."), "repeat")
    if months != ladder.season_months:
        ladder.season_months, ladder.seasons_counted_from = months, counted_from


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
    """With `repeat`, a number of months, others follow it up to today and then by themselves.

    `details` are its name, which is otherwise made from its days, and its `RULES`.
    """
    with _arranging(ladder, by, "") as work:
        ladder, usual = work.ladder, {"ranked_by": next(iter(rankings_for(ladder)))}
        season = Season(ladder=ladder, first_day=first_day, **usual | details)
        season.last_day = last_day or first_day
        _check(Season(ladder=ladder, first_day=first_day, last_day=season.last_day, **usual))
        if ladder.seasons_until and repeat and first_day <= ladder.seasons_until:
            message = _("Repeating seasons must start after the latest one, which ends on %s.")
            raise Refusal(message % written(ladder.seasons_until, "j F Y"), "first_day")
        if repeat:
            ladder.season_months = 0
            _repeat(ladder, repeat, first_day)
            season.last_day = last_day or end_of_period(first_day, first_day, repeat)
        elif last_day is None:
            raise Refusal(_("A season that does not repeat needs a last day."), "last_day")
        elif ladder.season_months and ladder.seasons_until and first_day > ladder.seasons_until:
            message = _("Seasons begin by themselves after %s. Stop them repeating first.")
            raise Refusal(message % written(ladder.seasons_until, "j F Y"), "first_day")
        if opens_first is not None:
            ladder.opens_on_season = opens_first
        _check(season)
        season.slug = slug_for(season.name, {state["slug"] for state in work.before.values()})
        season.save()
    return season


@previewable("season.change")
def change_season(
    ladder: Ladder, slug: str, details: State, *, later: bool = False, by: Actor, reason: str = ""
) -> Change:
    """Changes the `DETAILS` given. With `later`, the seasons after it take its rules too.

    Its address stays, so that links and embeds go on working.
    """
    with _arranging(ladder, by, reason) as work:
        work.save(season := _set(work.find(slug), details))
        if later:
            following = work.ladder.seasons.filter(first_day__gt=season.first_day)
            following.update(**_state(season, RULES))
    return work.change


@previewable("season.remove")
def remove_season(
    ladder: Ladder, slug: str, *, later: bool = False, by: Actor, reason: str = ""
) -> Change:
    """With `later`, those after it go too. Without the latest, seasons no longer repeat."""
    with _arranging(ladder, by, reason) as work:
        season, seasons = work.find(slug), work.ladder.seasons
        if later or season.last_day == work.ladder.seasons_until:
            work.ladder.season_months = 0
        if later:
            seasons.filter(first_day__gt=season.first_day).delete()
        season.delete()
    return work.change


def plan_seasons(
    ladder: Ladder, *, repeat: int | None = None, opens_first: bool | None = None, by: Actor
) -> Change:
    """Says what follows the latest season, and whether the leaderboard opens on the running one."""
    with _arranging(ladder, by, "") as work:
        ladder = work.ladder
        if not ladder.seasons_until:
            raise Refusal(_("Add a season first."))
        if repeat is not None:
            _repeat(ladder, repeat, date.fromordinal(ladder.seasons_until.toordinal() + 1))
        if opens_first is not None:
            ladder.opens_on_season = opens_first
    return work.change


def begin_due_seasons() -> None:
    for ladder in filter(has_seasons_due, Ladder.objects.filter(season_months__gt=0)):
        with write_lock():
            store_due_seasons(Ladder.objects.get(pk=ladder.pk))


def follow_time_zone(by: Actor) -> None:
    """Call this in the transaction that changed the site's zone: days now hold other games."""
    with changing(by) as journal:
        for ladder in Ladder.objects.exclude(seasons_until=None):
            journal.mark_stale(ladder, None)
