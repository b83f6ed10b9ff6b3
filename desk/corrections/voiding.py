"""Voiding all of one player's games, as when they turn out to have cheated."""

from collections.abc import Sequence

from django.db.models import F, Min
from django.utils.translation import gettext as _

from ladder.models import Actor, Change, Game, Ladder
from ladder.writes.log import Journal, changing
from ladder.writes.reshuffle import IDS_PER_QUERY, active_player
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
    ladders = set()
    for start in range(0, len(ids), IDS_PER_QUERY):
        games = Game.objects.filter(pk__in=ids[start : start + IDS_PER_QUERY])
        if changed := games.filter(is_void=is_void).first():
            message = (
                _("Game %d has been voided since.")
                if is_void
                else _("Game %d has been restored since.")
            )
            raise Conflict(message % changed.pk)
        starts = dict(games.values_list("ladder").annotate(Min("played_at")))
        for ladder in Ladder.objects.filter(pk__in=starts):
            ladders.add(ladder)
            journal.mark_stale(ladder, starts[ladder.pk])
        games.update(is_void=is_void, version=F("version") + 1)
    action = "player.voided" if is_void else "player.restored"
    return journal.log_about(action, [player.pk], ladders, player=player.pk, games=ids)
