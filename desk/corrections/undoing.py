"""Taking a logged change back, as long as what it touched is still as it left it.

An undo is an ordinary write, with its own place in the log, and so can be undone in turn.
"""

from collections.abc import Callable

from django.utils.translation import gettext as _

from desk.corrections.logged_games import differences, plain, recalled
from desk.corrections.merging import merge_players, unmerge
from desk.corrections.voiding import reverse_voiding
from desk.imports.undoing import undo_import
from ladder.models import Actor, Change, Event, Game, StartingRating
from ladder.transactions import writing
from ladder.writes.corrections import correct_game, restore_game, swap_games, void_game
from ladder.writes.ladders import change_k, change_settings, logged_start, set_starting_ratings
from ladder.writes.log import changing
from ladder.writes.players import log_reshuffle, remember_label, set_ai
from ladder.writes.reshuffle import Reshuffle, active_player
from players.enrolment import relabel
from players.models import Name, PastName, Player
from players.refusals import Conflict, Refusal

EDITS = ("game.corrected", "game.finished", "game.updated")
OPPOSITES = {"name.added": "name.removed", "name.removed": "name.added"}


def undo(change: Change, *, by: Actor, reason: str = "") -> Change:
    with writing():
        if change.action not in UNDOERS:
            raise Refusal(_("A change of this kind cannot be undone."))
        if earlier := Change.objects.filter(undoes=change).first():
            raise Conflict(_("Change %d has undone this already.") % earlier.pk)
        reversal = UNDOERS[change.action](change, by=by, reason=reason)
        reversal.undoes = change
        reversal.save(update_fields=["undoes"])
        return reversal


def _game_as_left_by(change: Change) -> Game:
    game = Game.objects.with_seats().filter(pk=change.game_id or 0).first()
    if game is None:
        raise Conflict(_("That game no longer exists."))
    next_edit = game.changes.filter(action__in=EDITS, pk__gt=change.pk).order_by("pk").first()
    left = change.details.get("after") or (next_edit and next_edit.details["before"])
    if left and (then := recalled(left)) != game.as_draft():
        found = differences(game.ladder, then, game.as_draft())
        raise Conflict(
            _("Game %(game)d has changed since. %(what)s Undo the later change first.")
            % {"game": game.pk, "what": " ".join(_has_become(*each) for each in found)}
        )
    return game


def _has_become(label: str, then: object, now: object) -> str:
    message = _("%(label)s was “%(then)s”, and is now “%(now)s”.")
    return message % {"label": label, "then": then, "now": now}


def _undo_entry(change: Change, *, by: Actor, reason: str) -> Change:
    return void_game(_game_as_left_by(change), by=by, reason=reason)


def _undo_void(change: Change, *, by: Actor, reason: str) -> Change:
    return restore_game(_game_as_left_by(change), by=by, reason=reason)


def _undo_edit(change: Change, *, by: Actor, reason: str) -> Change:
    game = _game_as_left_by(change)
    return correct_game(game, recalled(change.details["before"]), by=by, reason=reason)


def _undo_reordering(change: Change, *, by: Actor, reason: str) -> Change:
    games = [
        Game.objects.filter(pk=pk or 0, sequence=sequence).first()
        for pk, sequence in zip(
            (change.game_id, change.details["other"]), change.details["sequences"], strict=True
        )
    ]
    one, other = games
    if not (one and other and one.played_at == other.played_at):
        raise Conflict(_("One of the two games has been moved again since."))
    return swap_games(one, other, by=by, reason=reason)


def _undo_k(change: Change, *, by: Actor, reason: str) -> Change:
    event = Event.objects.filter(pk=change.details["event"]).first()
    if event is None:
        raise Conflict(_("That tournament no longer exists."))
    if event.k != change.details["after"]:
        raise Conflict(_has_become(_("K"), plain(change.details["after"]), plain(event.k)))
    return change_k(event, change.details["before"], by=by, reason=reason)


def _undo_settings(change: Change, *, by: Actor, reason: str) -> Change:
    ladder = change.ladders.get()
    for name, left in change.details["after"].items():
        if (now := ladder.settings[name]) != left:
            raise Conflict(_has_become(ladder.system.setting_label(name), plain(left), plain(now)))
    return change_settings(ladder, change.details["before"], by=by, reason=reason)


def _undo_starts(change: Change, *, by: Actor, reason: str) -> Change:
    ladder = change.ladders.get()
    current = {start.player_id: start for start in ladder.starts.all()}
    players = Player.objects.in_bulk(map(int, change.details["after"]))
    starts, remove = [], []
    for pk, player in players.items():
        if (
            player.merged_into_id
            or logged_start(current.get(pk)) != change.details["after"][str(pk)]
        ):
            raise Conflict(_("The starting rating of %s has changed since.") % player)
        if before := change.details["before"][str(pk)]:
            rating, deviation, games = before
            starts.append(
                StartingRating(player=player, rating=rating, deviation=deviation, games=games)
            )
        else:
            remove.append(player)
    return set_starting_ratings(ladder, starts, remove=remove, by=by, reason=reason)


def _undo_rename(change: Change, *, by: Actor, reason: str) -> Change:
    with changing(by, reason) as journal:
        player, shuffle = active_player(change.details["player"]), Reshuffle(journal)
        labels = PastName.objects.in_bulk([change.details["before"], change.details["after"]])
        if len(labels) < 2:
            raise Refusal(_("That name has been erased for good."))
        old, left = labels[change.details["before"]], labels[change.details["after"]]
        if str(left) != str(player):
            raise Conflict(_has_become(_("The name"), left, player))
        relabel(player, old.text, old.qualifier)
        shuffle.revert(change.details["steps"])
        player.names.filter(kind=Name.Kind.MAIN).update(text=player.name)
        restored = remember_label(player)
        return log_reshuffle(shuffle, change.action, player, before=left.pk, after=restored.pk)


def _undo_reshuffle(change: Change, *, by: Actor, reason: str) -> Change:
    with changing(by, reason) as journal:
        ids = filter(None, [change.details["other"], change.details["player"]])
        players, shuffle = [active_player(pk) for pk in ids], Reshuffle(journal)
        shuffle.revert(change.details["steps"])
        return log_reshuffle(shuffle, OPPOSITES.get(change.action, change.action), *players)


def _undo_unmerge(change: Change, *, by: Actor, reason: str) -> Change:
    source, target = (active_player(change.details[key]) for key in ("player", "other"))
    return merge_players(source, target, by=by, reason=reason)


def _undo_ai(change: Change, *, by: Actor, reason: str) -> Change:
    player, left = active_player(change.details["player"]), change.details["after"]
    if player.is_ai != left:
        raise Conflict(_has_become(_("AI player"), plain(left), plain(player.is_ai)))
    return set_ai(player, not left, by=by, reason=reason)


def _undo_import(change: Change, *, by: Actor, reason: str) -> Change:
    """The corrections and starting ratings that came with it are changes of their own."""
    for part in Change.objects.filter(pk__in=change.details["parts"], undone_by=None):
        undo(part, by=by, reason=reason)
    return undo_import(change, by=by, reason=reason)


UNDOERS: dict[str, Callable[..., Change]] = {
    "import.published": _undo_import,
    "game.recorded": _undo_entry,
    "game.restored": _undo_entry,
    "game.voided": _undo_void,
    **dict.fromkeys(EDITS, _undo_edit),
    "game.reordered": _undo_reordering,
    "event.k": _undo_k,
    "ladder.settings": _undo_settings,
    "ladder.starts": _undo_starts,
    "player.renamed": _undo_rename,
    "player.ai": _undo_ai,
    "player.voided": reverse_voiding,
    "player.restored": reverse_voiding,
    "player.merged": unmerge,
    "player.unmerged": _undo_unmerge,
    "player.split": _undo_reshuffle,
    "name.added": _undo_reshuffle,
    "name.removed": _undo_reshuffle,
    "name.moved": _undo_reshuffle,
}
