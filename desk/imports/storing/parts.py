"""Putting an import's divisions and groups under their events."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models.functions import Greatest, Least

from desk.imports.parsing.parts import Part
from desk.imports.planning.tournaments.editions import Edition
from ladder.models import BaseTournament, Ladder
from players.spelling import name_key
from tournaments.editions import add_tournament
from tournaments.formats import DIVIDED
from tournaments.models import Tournament

NEAR = timedelta(days=30)


def join_parts(ladder: Ladder, editions: Iterable[Edition], parts: dict[str, Part]) -> list[int]:
    """For editions whose games have their tournaments. Returns the ids of the events it made."""
    found = []
    for edition in editions if parts else ():
        if not edition.stored and (part := parts.get(name_key(edition.name))):
            own = Tournament.objects.filter(pk=edition.rows[0].tournament_id or 0)
            own.update(format=part.own_format)
            found += [(part, edition, own)] if part.event else []
    made = []
    for part, edition, own in sorted(found, key=lambda each: each[0].order):
        days = edition.starts_on, edition.ends_on
        if not (event := _event(ladder, part.event, edition)):
            event = add_tournament(ladder, part.event, *days, edition.k, format=part.format)
            made.append(event.pk)
        position = event.parts.filter(stage=part.stage).count() + 1
        own.update(parent=event, stage=part.stage, position=position)
        BaseTournament.objects.filter(pk=event.pk).update(
            starts_on=Least("starts_on", days[0]), ends_on=Greatest("ends_on", days[1])
        )
    return made


def _event(ladder: Ladder, name: str, edition: Edition) -> Tournament | None:
    """One of that name and time which is divided, and does not have this part yet."""
    divided = Tournament.objects.filter(ladder=ladder, name=name, format__in=DIVIDED)
    near = divided.filter(
        starts_on__lte=edition.ends_on + NEAR, ends_on__gte=edition.starts_on - NEAR
    )
    return near.exclude(parts__name=edition.name).order_by("-starts_on").first()
