"""An import's byes, which appear and go in the same step as its games."""

from collections.abc import Iterable, Sequence
from typing import Any

from core.bulk import id_list
from desk.imports.models import Import
from desk.imports.planning.tournaments.editions import Edition
from players.models import Player
from tournaments.models import Bye, Tournament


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


def delete_old_byes(byes: Iterable[Bye]) -> list[dict[str, Any]]:
    """Returns JSON for `restore_old_byes`."""
    stored = Bye.objects.filter(pk__in=id_list(bye.pk for bye in byes))
    values = [dict(each) for each in stored.values()]
    stored.delete()
    return values


def restore_old_byes(values: Sequence[dict[str, Any]]) -> None:
    """Apart from those whose tournament has gone, or whose player has a bye there again."""
    for each in values:
        player = Player.objects.filter(pk=each["player_id"]).first()
        if player and Tournament.objects.filter(pk=each["tournament_id"]).exists():
            bye = Bye(**each | {"player_id": player.merged_into_id or player.pk})
            Bye.objects.bulk_create([bye], ignore_conflicts=True)


def remove_byes(batch_id: int) -> None:
    made = Import.objects.values_list("made", flat=True).get(pk=batch_id)
    Bye.objects.filter(pk__in=id_list(made.get("byes", ()))).delete()
