"""What every write to a ladder's seasons shares: its checks, its entry in the log and its undo."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import pairwise
from typing import Any, ClassVar

from django.utils import timezone
from django.utils.translation import gettext as _, ngettext, ngettext_lazy
from django_stubs_ext import StrOrPromise

from core.dates import days_in_words, written
from core.locks import write_lock
from core.refusals import Conflict, Refusal
from core.words import figure, gettext_noop
from ladder.actions.champions import note_past_seasons
from ladder.events.base import Difference, Event, column_differences
from ladder.events.journal import Journal, changing
from ladder.kinds.checks import EARLIEST
from ladder.models import Actor, Change, Ladder, Season
from ladder.models.season import MOST_MIN_GAMES, start_of
from ladder.models.season_names import name_for, shown_name
from ladder.seasons import (
    DAYS,
    DETAILS,
    rankings_for,
    slug_for,
    store_due_seasons,
)
from players.models import Club
from players.spelling import tidy_name

MOST_SEASONS = 1200
LATEST_DAY = date(2999, 12, 31)
PLAN = ("season_months", "seasons_counted_from", "opens_on_season")  # The ladder's own.
SHOWN_OF_PLAN = ("season_months", "opens_on_season")
SEASONS_DETAILED = 3

State = dict[str, Any]  # Some fields of a row, as JSON.


class SeasonsEvent(Event):
    """The seasons that it touched, and what it changed of the ladder's plan for them."""

    title_for_several: ClassVar[StrOrPromise] = ""
    before: list[State]
    after: list[State]
    plan_before: State
    plan_after: State

    def words(self) -> dict[str, object]:
        states = self.after or self.before
        return {"count": len(states), "season": _name(states[0]) if states else ""}

    def wording(self) -> StrOrPromise:
        is_one = len(self.after or self.before) == 1
        return super().wording() if is_one else self.title_for_several or super().wording()

    def differences(self) -> Iterator[Difference]:
        before, after = ({s["id"]: s for s in states} for states in (self.before, self.after))
        changed = [pk for pk in before if pk in after]
        for pk in changed[:SEASONS_DETAILED]:
            for label, *values in column_differences(Season, _shown(before[pk]), _shown(after[pk])):
                named = label if len(changed) == 1 else f"{_name(after[pk])}: {label}"
                yield Difference(named, *values)
        if others := [after[pk] for pk in changed[SEASONS_DETAILED:]]:
            yield Difference(f"{_in_words(others)}: {_span(others)}", "", _("likewise"))
        if added := [state for pk, state in after.items() if pk not in before]:
            yield Difference(_in_words(added), "—", _span(added))
        if removed := [state for pk, state in before.items() if pk not in after]:
            yield Difference(_in_words(removed), _span(removed), "—")
        shown = {key: value for key, value in self.plan_after.items() if key in SHOWN_OF_PLAN}
        yield from column_differences(Ladder, self.plan_before, shown)

    def undo(self, by: Actor, reason: str) -> Change:
        with editing_seasons(self.change.ladders.get(), by, reason) as edit:
            now, plan = edit.before, edit.plan_before
            left = {state["id"]: state for state in self.after}
            for state in [*self.after, *self.before]:
                if now.get(state["id"]) != left.get(state["id"]):
                    raise Conflict(_("The season “%s” has been changed since.") % _name(state))
            if any(plan[name] != value for name, value in self.plan_after.items()):
                raise Conflict(_("How seasons repeat or open has been changed since."))
            restored = {state["id"]: state for state in self.before}
            if self.plan_after.get("seasons_counted_from") and self.after:
                # Those that have begun by themselves since then go with the rule that began them.
                edit.ladder.seasons.filter(first_day__gt=self.after[-1]["last_day"]).delete()
            edit.ladder.seasons.filter(pk__in=left.keys() - restored.keys()).delete()
            for state in restored.values():
                edit.save(set_state(Season(ladder=edit.ladder), state))
            set_state(edit.ladder, self.plan_before)
        return edit.change


class SeasonsAdded(SeasonsEvent):
    action = "season.added"
    title = gettext_noop("Added the season “%(season)s”")
    title_for_several = ngettext_lazy("Added %(count)d season", "Added %(count)d seasons", "count")


class SeasonsChanged(SeasonsEvent):
    action = "season.changed"
    title = gettext_noop("Changed the season “%(season)s”")
    title_for_several = ngettext_lazy(
        "Changed %(count)d season", "Changed %(count)d seasons", "count"
    )


class SeasonsRemoved(SeasonsEvent):
    action = "season.removed"
    title = gettext_noop("Removed the season “%(season)s”")
    title_for_several = ngettext_lazy(
        "Removed %(count)d season", "Removed %(count)d seasons", "count"
    )


class SeasonsPlanned(SeasonsEvent):
    action = "season.planned"
    title = gettext_noop("Changed how seasons repeat or open")


def _in_words(states: list[State]) -> str:
    if len(states) == 1:
        return _("The season “%s”") % _name(states[0])
    return ngettext("%d season", "%d seasons", len(states)) % len(states)


def _name(state: State) -> str:
    return shown_name(state["name"], _day(state, "first_day"), _day(state, "last_day"))


def _day(state: State, name: str) -> date:
    return date.fromisoformat(state[name])


def _shown(state: State) -> State:
    days = {name: written(_day(state, name)) for name in DAYS}
    return {name: state[name] for name in DETAILS} | days | {"name": _name(state)}


def _span(states: list[State]) -> str:
    return days_in_words(_day(states[0], "first_day"), _day(states[-1], "last_day"))


def state_of(row: Season | Ladder, names: tuple[str, ...]) -> State:
    values = {name: getattr(row, name) for name in names}
    return {name: str(each) if isinstance(each, date) else each for name, each in values.items()}


def set_state(row: Any, state: State) -> Any:
    for name, value in state.items():
        setattr(row, name, row._meta.get_field(name).to_python(value))
    return row


class SeasonEdit:
    """One write to a ladder's seasons. What it did is found by comparing before and after."""

    change: Change

    def __init__(self, ladder: Ladder) -> None:
        self.ladder = ladder
        self.before, self.plan_before = self._states(), state_of(ladder, PLAN)

    def _states(self) -> dict[int, State]:
        return {s.pk: state_of(s, ("id", "slug", *DETAILS)) for s in self.ladder.seasons.all()}

    def find(self, slug: str) -> Season:
        if season := self.ladder.seasons.filter(slug=slug).first():
            return season
        raise Conflict(_("That season has been removed."))

    def slugs(self) -> set[str]:
        return set(self.ladder.seasons.values_list("slug", flat=True))

    def save(self, season: Season) -> None:
        _check_season(season)
        season.name = tidy_name(season.name.strip() or name_for(season.first_day, season.last_day))
        season.slug = season.slug or slug_for(season.name, self.slugs())
        if self.ladder.seasons.filter(slug=season.slug).exclude(pk=season.pk).exists():
            raise Conflict(_("Another season is now called “%s”.") % season)
        season.save()

    def finish(self, journal: Journal) -> None:
        self._check_and_save_ladder()
        event = self._event()
        if _without_names(event.before) != _without_names(event.after):
            since = start_of(min(_day(each, "first_day") for each in event.before + event.after))
            # Short replays pass over a ladder without seasons, so a whole one clears up.
            journal.mark_stale(self.ladder, since if self.ladder.seasons_until else None)
        self.change = journal.log(event, self.ladder)

    def _check_and_save_ladder(self) -> None:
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
            message = ngettext(
                "A ladder can have at most %d season. Start later, or make them longer.",
                "A ladder can have at most %d seasons. Start later, or make them longer.",
                MOST_SEASONS,
            )
            raise Refusal(message % MOST_SEASONS, "first_day")

    def _event(self) -> SeasonsEvent:
        now, plan = self._states(), state_of(self.ladder, PLAN)
        before = [state for pk, state in self.before.items() if state != now.get(pk)]
        after = [state for pk, state in now.items() if state != self.before.get(pk)]
        replanned = [name for name in PLAN if plan[name] != self.plan_before[name]]
        kind: type[SeasonsEvent]
        if before:
            kind = SeasonsChanged if after else SeasonsRemoved
        elif after or replanned:
            kind = SeasonsAdded if after else SeasonsPlanned
        else:
            raise Refusal(_("Nothing has changed."))
        return kind(
            before=before,
            after=after,
            plan_before={name: self.plan_before[name] for name in replanned},
            plan_after={name: plan[name] for name in replanned},
        )


def _without_names(states: list[State]) -> list[State]:
    return [state | {"name": ""} for state in states]


@contextmanager
def editing_seasons(ladder: Ladder, by: Actor, reason: str) -> Iterator[SeasonEdit]:
    with timezone.override(Club.current().zone), write_lock():
        with changing(by, reason) as journal:
            ladder = Ladder.objects.get(pk=ladder.pk)
            store_due_seasons(ladder)
            edit = SeasonEdit(ladder)
            yield edit
            edit.finish(journal)
        note_past_seasons(ladder, known=edit.before)


def _overlap(one: Season, other: Season, before: dict[int, State]) -> Refusal:
    """It names the season that was in the way, and blames the nearer day of the other."""
    stayed = state_of(one, DAYS).items() <= before.get(one.pk, {}).items()
    season, field = (one, "first_day") if stayed else (other, "last_day")
    days = days_in_words(season.first_day, season.last_day)
    message = _("Seasons cannot overlap, and “%(season)s” has the days %(days)s.")
    return Refusal(message % {"season": season, "days": days}, field)


def check_days(first_day: date, last_day: date) -> None:
    for field, day in zip(DAYS, (first_day, last_day), strict=True):
        if not EARLIEST.date() <= day <= LATEST_DAY:
            message = _("The year must be from %(first)d to %(last)d.")
            raise Refusal(message % {"first": EARLIEST.year, "last": LATEST_DAY.year}, field)
    if last_day < first_day:
        raise Refusal(_("The last day cannot be before the first."), "last_day")


def _check_season(season: Season) -> None:
    check_days(season.first_day, season.last_day)
    if not 0 <= season.carry <= 1:
        raise Refusal(_("The carry must be from 0 to 1, not %s.") % figure(season.carry), "carry")
    if not 0 <= season.min_games <= MOST_MIN_GAMES:
        message = _("The games needed for a rank must be from 0 to %d.")
        raise Refusal(message % MOST_MIN_GAMES, "min_games")
    if season.ranked_by not in (choices := rankings_for(season.ladder)):
        message = _("Seasons on this ladder can be ranked by: %s.")
        raise Refusal(message % ", ".join(choices), "ranked_by")
