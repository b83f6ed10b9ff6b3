"""Changing who a player is: their names, their games, and whether they are an AI.

Ask `ladder.access.may_change_player` first, about each player.
"""

from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _

from ladder.access import ladders_of
from ladder.models import Actor, Change, Game
from ladder.writes.log import changing
from ladder.writes.reshuffle import Reshuffle, active_player, first_played
from players.enrolment import create_player, relabel
from players.models import Name, PastName, Player
from players.refusals import Conflict, Refusal
from players.spelling import LONGEST_NAME, name_key, tidy_name


def add_player(name: str, *, qualifier: str = "", is_ai: bool = False, by: Actor) -> Player:
    """Makes a player ahead of their first game."""
    with changing(by) as journal:
        player = create_player(name, qualifier=qualifier, is_ai=is_ai)
        journal.log_about("player.created", [player.pk], [], player=player.pk)
    return player


def rename_player(
    player: Player, name: str, *, qualifier: str | None = None, by: Actor, reason: str = ""
) -> Change:
    """The old name stays as an alias, and the old address redirects. None keeps the qualifier."""
    with changing(by, reason) as journal:
        player = active_player(player.pk)
        old = remember_label(player)
        relabel(player, name, player.qualifier if qualifier is None else qualifier)
        if (player.name, player.qualifier) == (old.text, old.qualifier):
            raise Refusal(_("Nothing has changed."), "name")

        shuffle, main = Reshuffle(journal), player.main_name
        if main.key != name_key(player.name):
            new = player.names.filter(key=name_key(player.name)).first()
            new = new or shuffle.add(Name.spelled(player.name, player, Name.Kind.ALIAS))
            shuffle.assign(main, player, Name.Kind.ALIAS)
            shuffle.assign(new, player, Name.Kind.MAIN)
        player.names.filter(kind=Name.Kind.MAIN).update(text=player.name)
        if name_key(old.qualifier) != name_key(player.qualifier):
            keep_qualified_name(shuffle, old, player)
        new_label = remember_label(player)
        return log_reshuffle(shuffle, "player.renamed", player, before=old.pk, after=new_label.pk)


def remember_label(player: Player) -> PastName:
    return PastName.objects.create(player=player, text=player.name, qualifier=player.qualifier)


def keep_qualified_name(shuffle: Reshuffle, old: PastName, player: Player) -> None:
    """Old sheets go on saying “Anna (Oslo)” when no player has that qualifier any more."""
    alias = Name.spelled(str(old), player, Name.Kind.ALIAS)
    is_needed = old.qualifier and not player.names.filter(key=alias.key).exists()
    if is_needed and len(alias.text) <= LONGEST_NAME:
        shuffle.add(alias)


def add_player_name(player: Player, text: str, kind: str, *, by: Actor, reason: str = "") -> Change:
    """Gives a player an alias or a character."""
    if kind not in (Name.Kind.ALIAS, Name.Kind.CHARACTER):
        raise Refusal(_("A further name is an alias or a character."), "kind")
    with changing(by, reason) as journal:
        player, shuffle = active_player(player.pk), Reshuffle(journal)
        name = shuffle.add(Name.spelled(tidy_name(text), player, kind))
        return log_reshuffle(shuffle, "name.added", player, name=name.pk)


def remove_name(name: Name, *, by: Actor, reason: str = "") -> Change:
    """Its games stay with the player, under their main name."""
    with changing(by, reason) as journal:
        name, shuffle = _further_name(name), Reshuffle(journal)
        shuffle.remove(name, name.player.main_name)
        return log_reshuffle(shuffle, "name.removed", name.player)


def move_name(name: Name, to: Player | None, *, by: Actor, reason: str = "") -> Change:
    """Gives an alias or a character, with its games, to another player or a new one so called."""
    with changing(by, reason) as journal:
        name, shuffle = _further_name(name), Reshuffle(journal)
        owner = name.player
        to = other_than(owner, to or create_player(name.text, despite=name))
        if twin := to.names.filter(key=name.key).first():
            shuffle.remove(name, twin)
        else:
            shuffle.assign(name, to, name.kind)
        return log_reshuffle(shuffle, "name.moved", owner, to)


def split_games(
    player: Player, game_ids: Collection[int], to: Player, *, by: Actor, reason: str = ""
) -> Change:
    """Says that these games of one player's were really played by another."""
    with changing(by, reason) as journal:
        player, shuffle = active_player(player.pk), Reshuffle(journal)
        to = other_than(player, to)
        if not game_ids:
            raise Refusal(_("Choose at least one game."), "games")
        if strays := set(game_ids) - set(player.seats.values_list("game", flat=True)):
            message = _("%(player)s did not play in game %(game)d.")
            raise Conflict(message % {"player": player, "game": min(strays)}, "games")
        for name in player.names.all():
            target = to.names.filter(key=name.key).first() or to.main_name
            shuffle.reseat(name, target, sorted(game_ids), handovers=[])
        return log_reshuffle(shuffle, "player.split", player, to)


def set_ai(player: Player, is_ai: bool, *, by: Actor, reason: str = "") -> Change:
    """Games with an AI player in them are unrated."""
    with changing(by, reason) as journal:
        player = active_player(player.pk)
        if player.is_ai == is_ai:
            raise Refusal(_("Nothing has changed."), "is_ai")
        if is_ai and player.account_id:
            raise Refusal(_("%s has an account, and so cannot be an AI.") % player, "is_ai")
        if is_ai and player.starts.exists():
            message = _("AI players take no starting rating. Remove that of %s first.")
            raise Refusal(message % player, "is_ai")
        player.is_ai = is_ai
        player.save(update_fields=["is_ai"])
        ladders = first_played(Game.objects.played_by(player))
        for ladder, since in ladders.items():
            journal.mark_stale(ladder, since)
        return journal.log_about("player.ai", [player.pk], ladders, player=player.pk, after=is_ai)


def log_reshuffle(
    shuffle: Reshuffle, action: str, player: Player, other: Player | None = None, **details: Any
) -> Change:
    players = [player, other] if other else [player]
    return shuffle.journal.log_about(
        action,
        [each.pk for each in players],
        shuffle.ladders.union(*map(ladders_of, players)),
        player=player.pk,
        other=other.pk if other else None,
        steps=shuffle.steps,
        **details,
    )


def other_than(player: Player, other: Player) -> Player:
    if other == player:
        raise Refusal(_("Choose a player other than %s.") % player, "to")
    return active_player(other.pk)


def _further_name(name: Name) -> Name:
    """The alias or character as it is now, provided that it is still the same player's."""
    latest = active_player(name.player_id).names.filter(pk=name.pk).first()
    if latest is None:
        raise Conflict(_("That name has been moved or removed meanwhile."), "name")
    if latest.kind == Name.Kind.MAIN:
        raise Refusal(_("“%s” is the player’s main name. Rename the player first.") % name, "name")
    return latest
