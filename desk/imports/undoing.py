"""Taking an import back, and clearing away one that was undone or never finished."""

import time
from collections.abc import Iterator

from django.db import connection
from django.db.models import Exists, ManyToOneRel, Min, Model, OuterRef, QuerySet
from django.utils.translation import gettext as _

from desk.imports.models import Import
from ladder.bulk import id_list
from ladder.models import Actor, Batch, Change, Event, Game, HistoryChunk, Seat
from ladder.replay.scheduling import catch_up
from ladder.transactions import exclusive, writing
from ladder.waking import wake
from ladder.writes.log import changing
from players.models import Name, Player
from players.refusals import Conflict
from tournaments.models import Tournament

GAMES_AT_A_TIME = 5000
# Before it deletes a name, SQLite reads every seat to see that none has it.
NAME_CHECKS_AT_A_TIME = 5_000_000
# SQLite's waiting writers look again every tenth of a second.
SECONDS_BETWEEN_TURNS = 0.11
GO_WITH_A_PLAYER = (Name, HistoryChunk, Change.players.through)


def pause_for_other_writers() -> None:
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(SECONDS_BETWEEN_TURNS)


def undo_import(change: Change, *, by: Actor, reason: str = "") -> Change:
    """Hides the import's games at once. They are deleted next, with all that only they needed."""
    with changing(by, reason) as journal:
        batch = Batch.objects.filter(pk=change.details["batch"], is_published=True).first()
        if batch is None:
            raise Conflict(_("This import has been undone already."))
        games = Game.objects.filter(batch=batch)
        if count := games.count():
            is_long = count > GAMES_AT_A_TIME
            since = None if is_long else games.aggregate(first=Min("played_at"))["first"]
            journal.mark_stale(batch.ladder, since)
        Batch.objects.filter(pk=batch.pk).update(is_published=False)
        reversal = journal.log("import.undone", [batch.ladder], batch=batch.pk, games=count)
        reversal.undoes = change
        reversal.save(update_fields=["undoes"])

    with exclusive("imports") as acquired:
        if acquired and count <= GAMES_AT_A_TIME and not batch.ladder.stale_marks.exists():
            _clear(Import.objects.defer("fingerprints").get(pk=batch.pk))
        else:
            wake("desk.tasks.sweep")
    return reversal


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
        with writing():
            Game.including_unpublished.filter(pk__in=id_list(ids)).only("pk").delete()
        if len(ids) == GAMES_AT_A_TIME:
            pause_for_other_writers()

    tournaments = Tournament.objects.filter(pk__in=id_list(record.made.get("tournaments", ())))
    with writing():
        _unused(tournaments, ignoring=(Tournament,)).delete()
    players = Player.objects.filter(account=None, merged_into=None)
    for some in _few_at_a_time(record.made.get("players", [])):
        with writing():
            handovers = Seat.objects.exclude(handover_name=None).values("handover_name__player")
            unused = _unused(players.filter(pk__in=some), ignoring=GO_WITH_A_PLAYER)
            unused.exclude(pk__in=handovers).delete()
    names = Name.objects.filter(pk__in=id_list(record.made.get("names", ())))
    others = names.exclude(kind=Name.Kind.MAIN)
    for some in _few_at_a_time(list(others.values_list("pk", flat=True))):
        with writing():
            seats = Seat.objects.filter(player=OuterRef("player"), name=OuterRef("pk"))
            others.filter(~Exists(seats), pk__in=some, handovers=None).delete()
    Batch.objects.filter(pk=record.pk).delete()


def _few_at_a_time(ids: list[int]) -> Iterator[list[int]]:
    size = min(NAME_CHECKS_AT_A_TIME // (Seat.objects.count() + 1) + 1, 1000) if ids else 1
    for start in range(0, len(ids), size):
        if start:
            pause_for_other_writers()
        yield ids[start : start + size]


def _unused(
    rows: QuerySet[Player] | QuerySet[Tournament], ignoring: tuple[type[Model], ...]
) -> QuerySet[Player] | QuerySet[Event]:
    """Those that no other row refers to."""
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.field.model not in ignoring:
            others = link.field.model._base_manager.filter(**{link.field.name: OuterRef("pk")})
            rows = rows.filter(~Exists(others))
    return rows
