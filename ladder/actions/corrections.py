"""Changing games that are already in the record."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.actions.games import check_game
from ladder.actions.storing import store_seats
from ladder.events.base import Difference, Event, has_become
from ladder.events.journal import changing
from ladder.events.logged_games import game_differences, logged_form, recalled
from ladder.kinds.drafts import GAME_COLUMNS, GameDraft
from ladder.models import Actor, Change, Game, Pick


class GameEvent(Event):
    game: int | None  # None once its import has been undone.
    version: int = 1

    def words(self) -> dict[str, object]:
        return {"game": self.game or "?"}

    def game_as_left(self, left: dict[str, Any] | None = None) -> Game:
        game = Game.objects.with_seats().filter(pk=self.game or 0).first()
        if game is None:
            raise Conflict(_("That game no longer exists."))
        later = game.changes.filter(action__in=EDITS, pk__gt=self.change.pk).order_by("pk").first()
        left = left or (later.details["before"] if later else None)
        if left and (then := recalled(left)) != game.as_draft():
            found = game_differences(game.ladder.kind, then, game.as_draft())
            raise Conflict(
                _("Game %(game)d has changed since. %(what)s Undo the later change first.")
                % {"game": game.pk, "what": " ".join(has_become(*each) for each in found)}
            )
        return game


class GameRecorded(GameEvent):
    action = "game.recorded"
    title = gettext_noop("Entered game %(game)s")

    def undo(self, by: Actor, reason: str) -> Change:
        return void_game(self.game_as_left(), by=by, reason=reason)


class GameRestored(GameRecorded):
    action = "game.restored"
    title = gettext_noop("Restored game %(game)s")


class GameVoided(GameEvent):
    action = "game.voided"
    title = gettext_noop("Voided game %(game)s")

    def undo(self, by: Actor, reason: str) -> Change:
        return restore_game(self.game_as_left(), by=by, reason=reason)


class GameCorrected(GameEvent):
    action = "game.corrected"
    title = gettext_noop("Corrected game %(game)s")
    undo_title = gettext_noop("Undid a change to game %(game)s")
    before: dict[str, Any]
    after: dict[str, Any]

    def differences(self) -> Iterable[Difference]:
        kind = self.change.ladders.get().kind
        return game_differences(kind, recalled(self.before), recalled(self.after))

    def undo(self, by: Actor, reason: str) -> Change:
        return correct_game(
            self.game_as_left(self.after), recalled(self.before), by=by, reason=reason
        )


class GameFinished(GameCorrected):
    action = "game.finished"
    title = gettext_noop("Finished game %(game)s")


class GameUpdated(GameCorrected):
    action = "game.updated"
    title = gettext_noop("Updated game %(game)s, which was in progress")


EDITS = (GameCorrected.action, GameFinished.action, GameUpdated.action)


class GamesReordered(GameEvent):
    action = "game.reordered"
    title = gettext_noop("Swapped the order of games %(game)s and %(other)s")
    other: int
    sequences: list[int]

    def words(self) -> dict[str, object]:
        return super().words() | {"other": self.other}

    def public_form(self) -> dict[str, Any]:
        return {"games": [self.other]}

    def undo(self, by: Actor, reason: str) -> Change:
        pairs = zip((self.game or 0, self.other), self.sequences, strict=True)
        one, other = (Game.objects.filter(pk=pk, sequence=place).first() for pk, place in pairs)
        if not (one and other and one.played_at == other.played_at):
            raise Conflict(_("One of the two games has been moved again since."))
        return swap_games(one, other, by=by, reason=reason)


def latest_game(game: Game, version: int | None) -> Game:
    """The game as it is now, provided that is still the version its editor saw."""
    latest = Game.objects.with_seats().select_related("ladder").get(pk=game.pk)
    if version not in (None, latest.version):
        raise Conflict(_("Somebody else has changed this game since you opened it."), "version")
    return latest


def correct_game(
    game: Game, draft: GameDraft, *, by: Actor, reason: str = "", version: int | None = None
) -> Change:
    """Replaces what the game says. This also back-dates, and hands over or finishes a 4X game."""
    with changing(by, reason) as journal:
        game = latest_game(game, version)
        before = game.as_draft()
        check_game(game.ladder, draft, replacing=game)
        if draft == before:
            raise Refusal(_("Nothing has changed."))
        for name in GAME_COLUMNS:
            setattr(game, name, getattr(draft, name))
        game.version += 1
        game.save()
        game.seats.all().delete()
        store_seats([game.pk], [draft])
        Pick.objects.note(game.ladder, [draft])
        del game.lineup

        event = GameCorrected if before.outcome else GameFinished if draft.outcome else GameUpdated
        for state in (before, draft):
            if state.outcome and not game.is_void:
                journal.mark_stale(game.ladder, state.played_at)
        logged: dict[str, Any] = {"before": logged_form(before), "after": logged_form(draft)}
        return journal.log(event(game=game.pk, version=game.version, **logged), game.ladder)


def void_game(game: Game, *, by: Actor, reason: str = "", version: int | None = None) -> Change:
    return _set_void(game, True, by, reason, version)


def restore_game(game: Game, *, by: Actor, reason: str = "", version: int | None = None) -> Change:
    return _set_void(game, False, by, reason, version)


def _set_void(game: Game, is_void: bool, by: Actor, reason: str, version: int | None) -> Change:
    with changing(by, reason) as journal:
        game = latest_game(game, version)
        if game.is_void == is_void:
            raise Conflict(
                _("This game is already void.") if is_void else _("This game is not void.")
            )
        game.is_void = is_void
        game.version += 1
        game.save(update_fields=["is_void", "version"])
        journal.mark_stale(game.ladder, game.played_at)
        event = GameVoided if is_void else GameRestored
        return journal.log(event(game=game.pk, version=game.version), game.ladder)


def swap_games(game: Game, other: Game, *, by: Actor, reason: str = "") -> Change:
    """Exchanges the places of two games that were played at the same time."""
    with changing(by, reason) as journal:
        game, other = latest_game(game, None), latest_game(other, None)
        if game == other or (game.ladder, game.played_at) != (other.ladder, other.played_at):
            raise Refusal(
                _("Only games with the same time can change places. Edit the time instead.")
            )
        game.sequence, other.sequence = other.sequence, game.sequence
        Game.objects.bulk_update([game, other], ["sequence"])
        journal.mark_stale(game.ladder, game.played_at)
        sequences = [game.sequence, other.sequence]
        return journal.log(
            GamesReordered(game=game.pk, other=other.pk, sequences=sequences), game.ladder
        )
