"""Voiding all of one player's games, as when they turn out to have cheated."""

from collections.abc import Sequence

from django.db.models import F
from django.utils.translation import gettext as _

from ladder.bulk import id_list
from ladder.models import Actor, Change, Game, Ladder
from ladder.writes.log import Journal, changing
from ladder.writes.reshuffle import active_player, first_played
from players.models import Player
from players.refusals import Conflict, Refusal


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
        return _set_void(journal, player, ids, True)


def reverse_voiding(change: Change, *, by: Actor, reason: str = "") -> Change:
    """Restores just the games that were voided, or voids again those that were restored."""
    with changing(by, reason) as journal:
        player = Player.objects.get(pk=change.details["player"])
        is_void = change.action == "player.restored"
        return _set_void(journal, player, change.details["games"], is_void)


def _set_void(journal: Journal, player: Player, ids: Sequence[int], is_void: bool) -> Change:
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
    action = "player.voided" if is_void else "player.restored"
    return journal.log_about(action, [player.pk], starts, player=player.pk, games=ids)
