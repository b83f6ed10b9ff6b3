"""Voiding all of one player's games, as when they turn out to have cheated."""

from typing import Any

from django.db.models import F
from django.utils.translation import gettext as _, ngettext_lazy

from core.bulk import id_list
from core.refusals import Conflict, Refusal
from ladder.actions.moving_names import active_player, first_played
from ladder.actions.previews import previewable
from ladder.events.base import PlayerEvent
from ladder.events.journal import Journal, changing
from ladder.models import Actor, Change, Game, Ladder
from players.models import Player


class GamesVoided(PlayerEvent):
    action = "player.voided"
    title = ngettext_lazy(
        "Voided %(games)d game of %(player)s", "Voided %(games)d games of %(player)s", "games"
    )
    games: list[int]

    def words(self) -> dict[str, object]:
        return super().words() | {"games": len(self.games)}

    def public_form(self) -> dict[str, Any]:
        return {"games": self.games}

    def undo(self, by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            return _set_void(journal, self.player, self.games, isinstance(self, GamesRestored))


class GamesRestored(GamesVoided):
    action = "player.restored"
    title = ngettext_lazy(
        "Restored %(games)d game of %(player)s", "Restored %(games)d games of %(player)s", "games"
    )


@previewable("player.void")
def void_games_of(
    player: Player, ladder: Ladder | None = None, *, by: Actor, reason: str = ""
) -> Change:
    """On one ladder, or on all."""
    with changing(by, reason) as journal:
        player = active_player(player.pk)
        games = Game.objects.played_by(player).filter(is_void=False)
        ids = sorted(
            (games.filter(ladder=ladder) if ladder else games).values_list("pk", flat=True)
        )
        if not ids:
            raise Refusal(_("%s has no games here that are not void already.") % player)
        return _set_void(journal, player.pk, ids, True)


def _set_void(journal: Journal, player_id: int, ids: list[int], is_void: bool) -> Change:
    games = Game.objects.filter(pk__in=id_list(ids))
    if changed := games.filter(is_void=is_void).first():
        message = (
            _("Game %d has been voided since.")
            if is_void
            else _("Game %d has been restored since.")
        )
        raise Conflict(message % changed.pk)
    starts = first_played(games)
    for ladder, since in starts.items():
        journal.mark_stale(ladder, since)
    games.update(is_void=is_void, version=F("version") + 1)
    event = GamesVoided if is_void else GamesRestored
    return journal.log(event(player=player_id, games=ids), *starts)
