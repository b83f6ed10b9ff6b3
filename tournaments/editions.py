from datetime import date, timedelta
from typing import Any

from ladder.models import Event, Ladder
from ladder.systems.checks import clean_k
from players.spelling import free_slug, name_key
from tournaments.models import Tournament

LONGEST_BREAK = timedelta(days=90)  # After a longer one, the same name means another edition.


def distance(event: Event, first: date, last: date) -> timedelta:
    return max(event.starts_on - last, first - event.ends_on, timedelta())


def edition_on(ladder: Ladder, name: str, day: date) -> Event | None:
    """The tournament that a game played on this day means by this name."""
    near = ladder.events.filter(
        starts_on__lte=day + LONGEST_BREAK, ends_on__gte=day - LONGEST_BREAK
    )
    named = (event for event in near.order_by("pk") if name_key(event.name) == name_key(name))
    return min(named, key=lambda event: distance(event, day, day), default=None)


def add_tournament(
    ladder: Ladder, name: str, starts_on: date, ends_on: date, k: float = 1, **details: Any
) -> Tournament:
    """Stores a tournament, within `writing`. A later edition of a name has its year in its slug."""

    def is_taken(slug: str) -> bool:
        return Event.objects.filter(slug=slug).exists()

    returning = Event.objects.filter(name=name).exists()
    slug = free_slug(f"{name} {starts_on.year}" if returning else name, "tournament", is_taken)
    return Tournament.objects.create(
        ladder=ladder,
        name=name,
        slug=slug,
        k=clean_k(k),
        starts_on=starts_on,
        ends_on=ends_on,
        **details,
    )
