"""An import in the log, and taking it back."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Min
from django.utils.translation import gettext as _, ngettext_lazy

from core.bulk import id_list
from core.refusals import Conflict
from desk.imports.storing.byes import remove_byes, restore_old_byes
from desk.imports.storing.clearing import GAMES_AT_A_TIME, clear_soon
from ladder.actions.corrections import GameVoided
from ladder.actions.undoing import undo
from ladder.events.base import Difference, Event, plain
from ladder.events.journal import Journal, changing
from ladder.models import Actor, BaseTournament, Batch, Change, Game
from matchmaking.settling import unsettle_matches
from tournaments.ordering import store_moves
from tournaments.removing import bring_back

PARTS_SHOWN = 50
DAYS = ("starts_on", "ends_on")


class ImportEvent(Event):
    batch: int
    games: int
    # Those that it changed and that its games cannot tell of: by byes or days, or having gone.
    tournaments: Sequence[int] = ()
    parts: Sequence[int] = ()  # The corrections and starting ratings that came with it, as changes.

    def words(self) -> dict[str, object]:
        return {"games": self.games}

    def public_form(self) -> dict[str, Any]:
        games = sorted(self.other_games())
        return {"batch": self.batch} | ({"games": games} if games else {})

    def other_games(self) -> set[int]:
        """Those of earlier imports that it changed."""
        if not self.parts:
            return set()
        parts = Change.objects.filter(pk__in=id_list(self.parts))
        return set(filter(None, parts.values_list("game", flat=True)))


class ImportUndone(ImportEvent):
    action = "import.undone"
    title = ngettext_lazy(
        "Took back an import of %(games)d game", "Took back an import of %(games)d games", "games"
    )


class ImportPublished(ImportEvent):
    action = "import.published"
    title = ngettext_lazy(
        "Imported a file with %(games)d game", "Imported a file with %(games)d games", "games"
    )
    new_players: int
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

    def other_games(self) -> set[int]:
        return super().other_games() | {pk for pk, *_sequences in self.moves}

    def undo(self, by: Actor, reason: str) -> Change:
        """Hides its games at once. They are deleted next, with all that only they needed."""
        with changing(by, reason, rated_once=True) as journal:
            batch = Batch.objects.filter(pk=self.batch, is_published=True).first()
            if batch is None:
                raise Conflict(_("This import has been undone already."))
            self._restore_order(journal, batch)
            self._restore_tournaments()
            parts = Change.objects.filter(pk__in=id_list(self.parts), undone_by=None)
            reversals = [undo(part, by=by, reason=reason).pk for part in parts.order_by("-pk")]
            games = Game.objects.filter(batch=batch).exclude(tournament=None)
            changed = sorted(
                {*self.tournaments, *games.values_list("tournament", flat=True).distinct()}
            )
            count = _hide(journal, batch)
            restore_old_byes(self.old_byes)
            undone = ImportUndone(batch=batch.pk, games=count, tournaments=changed, parts=reversals)
            reversal = journal.log(undone, batch.ladder)
        clear_soon(batch, count)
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
