"""Deleting a tournament that has lost its games, so that an undo can bring it back."""

from typing import Any

from ladder.models import BaseTournament
from players.spelling import free_slug
from tournaments.models import Tournament


def remove(tournament: Tournament) -> dict[str, Any]:
    """Returns JSON for `bring_back`."""
    values: dict[str, Any] = dict(Tournament.objects.values().get(pk=tournament.pk))
    Tournament.objects.filter(pk=tournament.pk).delete()
    return values | {name: str(values[name]) for name in ("starts_on", "ends_on")}


def bring_back(values: dict[str, Any]) -> Tournament:
    """Under its old id, which the log refers to, and at its old address if that is still free."""

    def is_taken(slug: str) -> bool:
        return BaseTournament.objects.filter(slug=slug).exists()

    Tournament(**values | {"slug": free_slug(values["slug"], "tournament", is_taken)}).save()
    return Tournament.objects.get(pk=values["id"])
