"""Deleting a tournament that has lost its games, so that an undo can bring it back."""

from typing import Any

from tournaments.editions import free_tournament_slug
from tournaments.models import Tournament


def remove(tournament: Tournament) -> dict[str, Any]:
    """Returns JSON for `bring_back`."""
    values: dict[str, Any] = dict(Tournament.objects.values().get(pk=tournament.pk))
    Tournament.objects.filter(pk=tournament.pk).delete()
    return values | {name: str(values[name]) for name in ("starts_on", "ends_on")}


def bring_back(values: dict[str, Any]) -> Tournament:
    """Under its old id, which the log refers to, and at its old address if that is still free."""

    Tournament(**values | {"slug": free_tournament_slug(values["slug"])}).save()
    return Tournament.objects.get(pk=values["id"])
