from datetime import date, timedelta
from typing import Any, Protocol

from ladder.kinds.checks import clean_k
from ladder.models import BaseTournament, Ladder
from players.spelling import free_slug, name_key
from tournaments.models import Tournament

LONGEST_BREAK = timedelta(days=90)  # After a longer one, the same name means another edition.


class Dated(Protocol):
    """A tournament, or one that an import is about to make."""

    @property
    def starts_on(self) -> date: ...

    @property
    def ends_on(self) -> date: ...


def distance(tournament: Dated, first: date, last: date) -> timedelta:
    return max(tournament.starts_on - last, first - tournament.ends_on, timedelta())


def edition_on(ladder: Ladder, name: str, day: date) -> BaseTournament | None:
    """The tournament that a game played on this day means by this name."""
    near = ladder.tournaments.filter(
        starts_on__lte=day + LONGEST_BREAK, ends_on__gte=day - LONGEST_BREAK
    )
    named = (
        tournament
        for tournament in near.order_by("pk")
        if name_key(tournament.name) == name_key(name)
    )
    return min(named, key=lambda tournament: distance(tournament, day, day), default=None)


def free_tournament_slug(text: str) -> str:
    def is_taken(slug: str) -> bool:
        return BaseTournament.objects.filter(slug=slug).exists()

    return free_slug(text, "tournament", is_taken)


def add_tournament(
    ladder: Ladder, name: str, starts_on: date, ends_on: date, k: float = 1, **details: Any
) -> Tournament:
    """Call this within `write_lock`. A later edition of a name has its year in its slug."""

    returning = BaseTournament.objects.filter(name=name).exists()
    slug = free_tournament_slug(f"{name} {starts_on.year}" if returning else name)
    return Tournament.objects.create(
        ladder=ladder,
        name=name,
        slug=slug,
        k=clean_k(k),
        starts_on=starts_on,
        ends_on=ends_on,
        **details,
    )
