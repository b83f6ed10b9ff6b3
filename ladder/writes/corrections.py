"""Changing games that are already in the record."""

from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from ladder.models import Actor, Change, Game
from ladder.models.game import GAME_FIELDS, SEAT_FIELDS
from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.writes.games import check_game, store_seats
from ladder.writes.log import changing
from players.refusals import Conflict, Refusal


def logged_form(draft: GameDraft) -> dict[str, Any]:
    """A game as the change log keeps it: JSON, with ids and no names."""

    def values(source: GameDraft | SeatDraft, names: tuple[str, ...]) -> dict[str, Any]:
        pairs = ((name, getattr(source, name)) for name in names)
        return {
            name: value.isoformat() if isinstance(value, datetime) else value
            for name, value in pairs
        }

    return values(draft, GAME_FIELDS) | {
        "seats": [values(seat, SEAT_FIELDS) for seat in draft.seats]
    }


def draft_from_log(logged: dict[str, Any]) -> GameDraft:
    def values(source: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
        pairs = ((name, source[name]) for name in names)
        return {
            name: datetime.fromisoformat(value) if value and name.endswith("_at") else value
            for name, value in pairs
        }

    seats = [SeatDraft(**values(seat, SEAT_FIELDS)) for seat in logged["seats"]]
    return GameDraft(seats=seats, **values(logged, GAME_FIELDS))


def _latest(game: Game, version: int | None) -> Game:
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
        game = _latest(game, version)
        before = game.as_draft()
        check_game(game.ladder, draft, replacing=game)
        if draft == before:
            raise Refusal(_("Nothing has changed."))
        for name in GAME_FIELDS:
            setattr(game, name, getattr(draft, name))
        game.version += 1
        game.save()
        game.seats.all().delete()
        store_seats([game.pk], [draft])
        del game.lineup

        action = "corrected" if before.outcome else "finished" if draft.outcome else "updated"
        for state in (before, draft):
            if state.outcome and not game.is_void:
                journal.mark_stale(game.ladder, state.played_at)
        return journal.log(
            f"game.{action}",
            [game.ladder],
            game,
            before=logged_form(before),
            after=logged_form(draft),
            version=game.version,
        )


def void_game(game: Game, *, by: Actor, reason: str = "", version: int | None = None) -> Change:
    return _set_void(game, True, by, reason, version)


def restore_game(game: Game, *, by: Actor, reason: str = "", version: int | None = None) -> Change:
    return _set_void(game, False, by, reason, version)


def _set_void(game: Game, is_void: bool, by: Actor, reason: str, version: int | None) -> Change:
    with changing(by, reason) as journal:
        game = _latest(game, version)
        if game.is_void == is_void:
            raise Conflict(
                _("This game is already void.") if is_void else _("This game is not void.")
            )
        game.is_void = is_void
        game.version += 1
        game.save(update_fields=["is_void", "version"])
        journal.mark_stale(game.ladder, game.played_at)
        action = "game.voided" if is_void else "game.restored"
        return journal.log(action, [game.ladder], game, version=game.version)


def swap_games(game: Game, other: Game, *, by: Actor, reason: str = "") -> Change:
    """Exchanges the places of two games that were played at the same time."""
    with changing(by, reason) as journal:
        game, other = _latest(game, None), _latest(other, None)
        if game == other or (game.ladder, game.played_at) != (other.ladder, other.played_at):
            raise Refusal(
                _("Only games with the same time can change places. Edit the time instead.")
            )
        game.sequence, other.sequence = other.sequence, game.sequence
        Game.objects.bulk_update([game, other], ["sequence"])
        journal.mark_stale(game.ladder, game.played_at)
        sequences = [game.sequence, other.sequence]
        return journal.log(
            "game.reordered", [game.ladder], game, other=other.pk, sequences=sequences
        )
