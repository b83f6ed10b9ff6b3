"""Deleting what is left of an import that was undone or never finished."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db.models import Exists, ManyToOneRel, Model, OuterRef, QuerySet

from core.bulk import batched, id_list
from core.enqueueing import enqueue
from core.locks import exclusive, write_lock
from core.versions import bump_version
from desk.honours.models import FinalPlace
from desk.imports.models import Import
from ladder.models import Batch, Change, Game, HistoryChunk, Seat
from ladder.replay.scheduling import catch_up
from players.enrolment import mark_namesakes
from players.models import Name, Player
from tournaments.models import Tournament

GAMES_AT_A_TIME = 5000
# Before it deletes a name, SQLite reads every seat to see that none has it.
NAME_CHECKS_AT_A_TIME = 5_000_000
GO_WITH_A_PLAYER = (Name, HistoryChunk, Change.players.through)

Row = TypeVar("Row", bound=Model)


def clear_soon(batch: Batch, count: int) -> None:
    with exclusive("imports") as acquired:
        if acquired and count <= GAMES_AT_A_TIME and not batch.ladder.stale_marks.exists():
            _clear(Import.objects.defer("fingerprints").get(pk=batch.pk))
        else:
            enqueue("desk.tasks.sweep")


def leftovers() -> QuerySet[Import]:
    """Whoever holds the lock on imports knows that none of these is under way."""
    return Import.objects.filter(batch__is_published=False).defer("fingerprints")


def clear_leftovers() -> None:
    for record in leftovers():
        if record.change_id:
            catch_up(record.batch.ladder_id)  # Until then the leaderboard shows its players.
        _clear(record)


def _clear(record: Import) -> None:
    """Safe to repeat. What has found another use meanwhile stays."""
    games = Game.including_unpublished.filter(batch=record.pk)
    while ids := list(games.values_list("pk", flat=True)[:GAMES_AT_A_TIME]):
        with write_lock():
            Game.including_unpublished.filter(pk__in=id_list(ids)).only("pk").delete()

    tournaments = Tournament.objects.filter(pk__in=id_list(record.made.get("tournaments", ())))
    with write_lock():
        for _level in ("parts", "events"):  # An event stays as long as any of its parts.
            unused(tournaments.filter(parts=None), ignoring=(Tournament,)).delete()
    players = Player.objects.filter(account=None, merged_into=None)
    for some in _few_at_a_time(record.made.get("players", [])):
        with write_lock():
            handovers = Seat.objects.exclude(handover_name=None).values("handover_name__player")
            idle = unused(players.filter(pk__in=some), ignoring=GO_WITH_A_PLAYER)
            idle = idle.exclude(pk__in=handovers)
            shared = list(idle.filter(has_namesake=True).values_list("key", flat=True))
            idle.delete()
            mark_namesakes(*shared)
    names = Name.objects.filter(pk__in=id_list(record.made.get("names", ())))
    others = names.exclude(kind=Name.Kind.MAIN)
    for some in _few_at_a_time(list(others.values_list("pk", flat=True))):
        with write_lock():
            seats = Seat.objects.filter(player=OuterRef("player"), name=OuterRef("pk"))
            others.filter(~Exists(seats), pk__in=some, handovers=None).delete()
    with write_lock():
        Batch.objects.filter(pk=record.pk).delete()
        bump_version()


def _few_at_a_time(ids: list[int]) -> Iterator[Sequence[int]]:
    size = min(NAME_CHECKS_AT_A_TIME // (Seat.objects.count() + 1) + 1, 1000) if ids else 1
    return batched(ids, size)


def unused(rows: QuerySet[Row], ignoring: tuple[type[Model], ...]) -> QuerySet[Row]:
    """Those that no other row refers to."""
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.field.model not in (*ignoring, FinalPlace):
            others = link.field.model._base_manager.filter(**{link.field.name: OuterRef("pk")})
            rows = rows.filter(~Exists(others))
    return rows
