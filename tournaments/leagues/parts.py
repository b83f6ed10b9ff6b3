"""An event's divisions, groups and final stage. Nothing here checks or logs."""

from collections.abc import Collection
from typing import Any

from ladder.models import BaseTournament
from ladder.models.tournament_names import PART_JOINT
from tournaments.editions import add_tournament
from tournaments.models import Tournament

INHERITED = ("tie_breaks", "team_size", "table_size", "place_points", "trusts_reports")
LONGEST_LABEL = 40


def part_name(event_name: str, label: str) -> str:
    room = Tournament._meta.get_field("name").max_length or 0
    ending = PART_JOINT + label[:LONGEST_LABEL]
    return event_name[: room - len(ending)] + ending


def add_part(event: Tournament, label: str, **details: Any) -> Tournament:
    """Call this within `write_lock`. The part has its event's days, K and way of scoring."""
    details = {name: getattr(event, name) for name in (*INHERITED, "k")} | details
    name, days = part_name(event.name, label), (event.starts_on, event.ends_on)
    return add_tournament(event.ladder, name, *days, parent=event, **details)


def with_parts(tournament: BaseTournament) -> list[int]:
    """Its id, and those of its divisions, groups and final stage."""
    parts = Tournament.objects.filter(parent=tournament.pk)
    return [tournament.pk, *parts.values_list("pk", flat=True)]


def hand_down(old: Tournament, new: Tournament, changed: Collection[str]) -> None:
    """Its parts follow an event's edit, except in what has been set apart for one of them."""
    for part in new.parts.all():
        for name in {*INHERITED, "starts_on", "ends_on"}.intersection(changed):
            if getattr(part, name) == getattr(old, name):
                setattr(part, name, getattr(new, name))
        if (label := part.name.removeprefix(old.name + PART_JOINT)) != part.name:
            part.name = part_name(new.name, label)
        part.ends_on = max(part.starts_on, part.ends_on)
        part.save()
