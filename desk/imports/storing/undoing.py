"""Taking an import back, and clearing away one that was undone or never finished."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db.models import Exists, ManyToOneRel, Min, Model, OuterRef, QuerySet
from django.utils.translation import gettext as _

from core.bulk import id_list
from core.enqueueing import enqueue
from core.locks import exclusive, in_turns, pause_for_other_writers, write_lock
from core.refusals import Conflict
from core.versions import bump_version
from core.words import gettext_noop
from desk.honours.models import FinalPlace
from desk.imports.models import Import
from desk.imports.storing.byes import remove_byes, restore_old_byes
from ladder.actions.corrections import GameVoided
from ladder.actions.undoing import undo
from ladder.events.base import Difference, Event, games_in_words, plain
from ladder.events.journal import Journal, changing
from ladder.models import Actor, BaseTournament, Batch, Change, Game, HistoryChunk, Seat
from ladder.replay.scheduling import catch_up
from matchmaking.settling import unsettle_matches
from players.models import Name, Player
from tournaments.models import Tournament
from tournaments.ordering import store_moves
from tournaments.removing import bring_back

GAMES_AT_A_TIME = 5000
# Before it deletes a name, SQLite reads every seat to see that none has it.
NAME_CHECKS_AT_A_TIME = 5_000_000
PARTS_SHOWN = 50
DAYS = ("starts_on", "ends_on")
GO_WITH_A_PLAYER = (Name, HistoryChunk, Change.players.through)

Row = TypeVar("Row", bound=Model)


class ImportEvent(Event):
    batch: int
    games: int
    # Those that it changed and that its games cannot tell of: by byes or days, or having gone.
    tournaments: Sequence[int] = ()

    def words(self) -> dict[str, object]:
        return {"games": games_in_words(self.games)}

    def public_form(self) -> dict[str, Any]:
        return {"batch": self.batch}


class ImportUndone(ImportEvent):
    action = "import.undone"
    title = gettext_noop("Took back an import of %(games)s")


class ImportPublished(ImportEvent):
    action = "import.published"
    title = gettext_noop("Imported a file with %(games)s")
    new_players: int
    parts: list[int]  # The corrections and starting ratings that came with it, as changes.
    revised: int = 0  # How many stored games it corrected, moved or voided.
    moves: Sequence[list[int]] = ()  # Of games among those of the same time.
    days: Sequence[dict[str, Any]] = ()  # Of tournaments, before and after.
    removed: Sequence[dict[str, Any]] = ()  # The tournaments that it emptied.
    old_byes: Sequence[dict[str, Any]] = ()  # Those that it deleted.

    def differences(self) -> Iterator[Difference]:
        for part in Change.objects.filter(pk__in=self.parts[:PARTS_SHOWN], game__isnull=False):
            game = _("Game %d") % (part.game_id or 0)
            if part.action == GameVoided.action:
                yield Difference(game, _("counted"), _("void"))
            for label, before, after in Event.of(part).differences():
                yield Difference(f"{game}, {label}", before, after)
        if self.old_byes:
            yield Difference(_("Byes deleted"), plain(None), str(len(self.old_byes)))

    def public_form(self) -> dict[str, Any]:
        moved = {"games": [pk for pk, *_sequences in self.moves]} if self.moves else {}
        return super().public_form() | moved

    def undo(self, by: Actor, reason: str) -> Change:
        """Hides its games at once. They are deleted next, with all that only they needed."""
        with changing(by, reason, rated_once=True) as journal:
            batch = Batch.objects.filter(pk=self.batch, is_published=True).first()
            if batch is None:
                raise Conflict(_("This import has been undone already."))
            self._restore_order(journal, batch)
            self._restore_tournaments()
            parts = Change.objects.filter(pk__in=id_list(self.parts), undone_by=None)
            for part in parts.order_by("-pk"):
                undo(part, by=by, reason=reason)
            games = Game.objects.filter(batch=batch).exclude(tournament=None)
            changed = sorted(
                {*self.tournaments, *games.values_list("tournament", flat=True).distinct()}
            )
            count = _hide(journal, batch)
            restore_old_byes(self.old_byes)
            undone = ImportUndone(batch=batch.pk, games=count, tournaments=changed)
            reversal = journal.log(undone, batch.ladder)
        _clear_soon(batch, count)
        return reversal

    def _restore_order(self, journal: Journal, batch: Batch) -> None:
        left = {pk: new for pk, _old, new in self.moves}
        games = Game.objects.filter(pk__in=id_list(left))
        if any(left[pk] != now for pk, now in games.values_list("pk", "sequence")):
            if self.revised:
                raise Conflict(_("Some of these games have been moved again since."))
            return  # Without the new games, the others are in the order that they should be.
        if first := games.aggregate(first=Min("played_at"))["first"]:
            store_moves([[pk, new, old] for pk, old, new in self.moves])
            journal.mark_stale(batch.ladder, first)

    def _restore_tournaments(self) -> None:
        for values in self.removed:
            bring_back(values)
        for each in self.days:
            before, after = (
                dict(zip(DAYS, each[when], strict=True)) for when in ("before", "after")
            )
            BaseTournament.objects.filter(pk=each["tournament"], **after).update(**before)


def _hide(journal: Journal, batch: Batch) -> int:
    games = Game.objects.filter(batch=batch)
    if count := games.count():
        is_long = count > GAMES_AT_A_TIME
        since = None if is_long else games.aggregate(first=Min("played_at"))["first"]
        journal.mark_stale(batch.ladder, since)
    unsettle_matches(games)
    remove_byes(batch.pk)
    Batch.objects.filter(pk=batch.pk).update(is_published=False)
    return count


def _clear_soon(batch: Batch, count: int) -> None:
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
        if len(ids) == GAMES_AT_A_TIME:
            pause_for_other_writers()

    tournaments = Tournament.objects.filter(pk__in=id_list(record.made.get("tournaments", ())))
    with write_lock():
        for _level in ("parts", "events"):  # An event stays as long as any of its parts.
            unused(tournaments.filter(parts=None), ignoring=(Tournament,)).delete()
    players = Player.objects.filter(account=None, merged_into=None)
    for some in _few_at_a_time(record.made.get("players", [])):
        with write_lock():
            handovers = Seat.objects.exclude(handover_name=None).values("handover_name__player")
            idle = unused(players.filter(pk__in=some), ignoring=GO_WITH_A_PLAYER)
            idle.exclude(pk__in=handovers).delete()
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
    return in_turns(ids, size)


def unused(rows: QuerySet[Row], ignoring: tuple[type[Model], ...]) -> QuerySet[Row]:
    """Those that no other row refers to."""
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.field.model not in (*ignoring, FinalPlace):
            others = link.field.model._base_manager.filter(**{link.field.name: OuterRef("pk")})
            rows = rows.filter(~Exists(others))
    return rows
