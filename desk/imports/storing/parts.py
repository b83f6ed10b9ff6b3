"""Putting an import's divisions and groups under their events."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Greatest, Least

from core.bulk import id_list
from desk.imports.parsing.parts import Part
from desk.imports.planning.tournaments.editions import Edition
from ladder.models import BaseTournament, Ladder
from players.spelling import name_key
from tournaments.editions import add_tournament
from tournaments.formats import DIVIDED
from tournaments.models import Tournament

NEAR = timedelta(days=30)


def join_parts(ladder: Ladder, editions: Collection[Edition], parts: dict[str, Part]) -> list[int]:
    """For editions whose games have their tournaments. Returns the ids of the events it made."""
    found = []
    new = [each.rows[0].tournament_id or 0 for each in editions if parts and not each.stored]
    for edition in editions if parts else ():
        if not edition.stored and (part := parts.get(name_key(edition.name))):
            own = Tournament.objects.filter(pk=edition.rows[0].tournament_id or 0)
            own.update(format=part.own_format, **part.settings)
            found += [(part, edition, own)] if part.event else []
    made = []
    for part, edition, own in sorted(found, key=lambda each: each[0].order):
        days = edition.starts_on, edition.ends_on
        if not (event := _event(ladder, part.event, edition, new)):
            event = add_tournament(ladder, part.event, *days, edition.k, **part.settings)
            made.append(event.pk)
        if not event.rules.is_divided:
            Tournament.objects.filter(pk=event.pk).update(format=part.format)
        position = event.parts.filter(stage=part.stage).count() + 1
        own.update(parent=event, stage=part.stage, position=position)
        BaseTournament.objects.filter(pk=event.pk).update(
            starts_on=Least("starts_on", days[0]), ends_on=Greatest("ends_on", days[1])
        )
    return made


def _event(ladder: Ladder, name: str, edition: Edition, new: list[int]) -> Tournament | None:
    """The nearest of that name without this part yet, which is divided or is `new` itself."""
    named = Tournament.objects.filter(ladder=ladder, name=name).exclude(parts__name=edition.name)
    near = named.filter(
        Q(format__in=DIVIDED) | Q(pk__in=id_list(new)),
        starts_on__lte=edition.ends_on + NEAR,
        ends_on__gte=edition.starts_on - NEAR,
    )

    def distance(event: Tournament) -> timedelta:
        return max(event.starts_on - edition.starts_on, edition.starts_on - event.ends_on)

    return min(near, key=distance, default=None)
