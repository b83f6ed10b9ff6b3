"""Putting an import's divisions and groups under their events."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Greatest, Least

from core.bulk import id_list
from desk.imports.parsing.parts import Part
from desk.imports.planning.tournaments.editions import Edition
from ladder.models import BaseTournament, Ladder
from players.spelling import name_key
from tournaments.editions import LONGEST_BREAK, add_tournament, distance
from tournaments.formats import DIVIDED
from tournaments.models import Tournament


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
        held_with = [other.name for _part, other, _own in found if not distance(other, *days)]
        if not (event := _event(ladder, part.event, edition, held_with, new)):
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


def _event(
    ladder: Ladder, name: str, edition: Edition, held_with: list[str], new: list[int]
) -> Tournament | None:
    """The nearest of that name without this part yet, which is divided or is `new` itself.

    One that already had a part named like those `held_with` this one is another holding.
    """
    named = Tournament.objects.filter(ladder=ladder, name=name).exclude(parts__name=edition.name)
    namesakes = Tournament.objects.filter(parent=OuterRef("pk"), name__in=held_with)
    near = named.filter(
        Q(format__in=DIVIDED) | Q(pk__in=id_list(new)),
        ~Exists(namesakes.exclude(pk__in=id_list(new))),
        starts_on__lte=edition.ends_on + LONGEST_BREAK,
        ends_on__gte=edition.starts_on - LONGEST_BREAK,
    )
    day = edition.starts_on
    return min(near, key=lambda event: distance(event, day, day), default=None)
