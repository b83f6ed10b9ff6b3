"""An import's byes, which appear and go in the same step as its games."""

from collections.abc import Iterable

from core.bulk import id_list
from desk.imports.models import Import
from desk.imports.planning.editions import Edition
from tournaments.models import Bye


def store_byes(editions: Iterable[Edition], record: Import) -> None:
    byes = [
        Bye(
            tournament_id=edition.stored.pk if edition.stored else edition.rows[0].tournament_id,
            round=bye.round,
            player_id=bye.name.player_id,
            points=bye.points,
            is_excused=bye.is_excused,
        )
        for edition in editions
        for bye in edition.byes
    ]
    if byes:
        record.made["byes"] = [bye.pk for bye in Bye.objects.bulk_create(byes)]
        record.save(update_fields=["made"])


def remove_byes(batch_id: int) -> None:
    made = Import.objects.values_list("made", flat=True).get(pk=batch_id)
    Bye.objects.filter(pk__in=id_list(made.get("byes", ()))).delete()
