from datetime import date
from typing import Any

from ladder.models import Event, Ladder
from ladder.systems.checks import clean_k
from players.spelling import free_slug
from tournaments.models import Tournament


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
