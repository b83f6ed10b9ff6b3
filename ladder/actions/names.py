"""A player's aliases and characters, and games that were put down to the wrong player."""

from collections.abc import Collection

from django.utils.translation import gettext as _, ngettext_lazy

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.access import ladders_of
from ladder.actions.moving_names import NameMoves, NamesEvent, active_player, revive
from ladder.actions.previews import previewable
from ladder.events.journal import changing
from ladder.models import Actor, Change
from players.enrolment import check_further_name, create_player, name_and_qualifier
from players.lookup import match_names
from players.models import Name, Player
from players.spelling import tidy_name


class NameAdded(NamesEvent):
    action = "name.added"
    title = gettext_noop("Gave %(player)s the name “%(name)s”")

    def undo(self, by: Actor, reason: str) -> Change:
        return self.taken_back(NameRemoved, by, reason)


class NameRemoved(NamesEvent):
    action = "name.removed"
    title = gettext_noop("Removed the name “%(name)s” from %(player)s")

    def undo(self, by: Actor, reason: str) -> Change:
        return self.taken_back(NameAdded, by, reason)


class NameMoved(NamesEvent):
    action = "name.moved"
    title = ngettext_lazy(
        "Moved “%(name)s” from %(player)s to %(other)s, with %(games)d game",
        "Moved “%(name)s” from %(player)s to %(other)s, with %(games)d games",
        "games",
    )
    made_other: bool = False
    retired_player: bool = False

    def undo(self, by: Actor, reason: str) -> Change:
        """A player who was made for this goes again, or their name would stay taken.

        They count as merged, so that the log can name them and a redo can bring them back.
        """
        with changing(by, reason) as journal:
            if self.retired_player:
                revive(self.player)
            (owner, other), name_moves = map(active_player, self.about()), NameMoves(journal)
            name_moves.revert(self.steps)
            if retires := self.made_other and _has_nothing(other):
                other.merged_into = owner
                other.save(update_fields=["merged_into"])
            return name_moves.log(
                type(self), other, owner, made_other=self.retired_player, retired_player=retires
            )


class GamesSplit(NameMoved):
    action = "player.split"
    title = ngettext_lazy(
        "Moved %(games)d game from %(player)s to %(other)s",
        "Moved %(games)d games from %(player)s to %(other)s",
        "games",
    )


def add_player_name(player: Player, text: str, kind: str, *, by: Actor, reason: str = "") -> Change:
    """Gives a player an alias or a character."""
    if kind not in (Name.Kind.ALIAS, Name.Kind.CHARACTER):
        raise Refusal(_("A further name is an alias or a character."), "kind")
    with changing(by, reason) as journal:
        name_moves = NameMoves(journal)
        name = Name.spelled(tidy_name(text), Player.objects.get(pk=player.pk), kind)
        check_further_name(name, match_names([name.text])[name.text])
        name_moves.add(name)
        return name_moves.log(NameAdded, active_player(player.pk))


def remove_name(name: Name, *, by: Actor, reason: str = "") -> Change:
    """Its games stay with the player, under their main name."""
    with changing(by, reason) as journal:
        name, name_moves = _further_name(name, name.player_id), NameMoves(journal)
        name_moves.remove(name, name.player.main_name)
        return name_moves.log(NameRemoved, name.player)


@previewable("name.move")
def move_name(
    name: Name,
    to: Player | str | None,
    *,
    by: Actor,
    reason: str = "",
    player: Player | None = None,
) -> Change:
    """Gives an alias or a character, with its games, to another player or a new one so called.

    `player` is who had it when this was proposed.
    """
    with changing(by, reason) as journal:
        name, name_moves = _further_name(name, (player or name.player).pk), NameMoves(journal)
        owner, is_new = name.player, not isinstance(to, Player)
        to = other_than(owner, to or create_player(name.text, despite=name))
        if twin := to.names.filter(key=name.key).first():
            name_moves.remove(name, twin)
        else:
            name_moves.assign(name, to, name.kind)
        return name_moves.log(NameMoved, owner, to, made_other=is_new)


@previewable("player.split")
def split_games(
    player: Player, games: Collection[int], to: Player | str, *, by: Actor, reason: str = ""
) -> Change:
    """Says that these games of one player's were really played by another."""
    with changing(by, reason) as journal:
        player, name_moves = active_player(player.pk), NameMoves(journal)
        is_new, to = isinstance(to, str), other_than(player, to)
        if not games:
            raise Refusal(_("Choose at least one game."), "games")
        if strays := set(games) - set(player.seats.values_list("game", flat=True)):
            message = _("%(player)s did not play in game %(game)d.")
            raise Conflict(message % {"player": player, "game": min(strays)}, "games")
        for name in player.names.all():
            target = to.names.filter(key=name.key).first() or to.main_name
            name_moves.reseat(name, target, sorted(games), handovers=[])
        return name_moves.log(GamesSplit, player, to, made_other=is_new)


def other_than(player: Player, other: Player | str) -> Player:
    """Text is the name of a player who is made along with the change."""
    if isinstance(other, str):
        name, qualifier = name_and_qualifier(other)
        return create_player(name, qualifier=qualifier)
    if other == player:
        raise Refusal(_("Choose a player other than %s.") % player, "to")
    return active_player(other.pk)


def _has_nothing(player: Player) -> bool:
    is_wanted = player.account_id or player.member_requests.exists() or player.external_ids.exists()
    return not (is_wanted or player.names.count() > 1 or ladders_of(player).exists())


def _further_name(name: Name, player_id: int) -> Name:
    """The alias or character as it is now, provided that it is still the same player's."""
    latest = active_player(player_id).names.filter(pk=name.pk).first()
    if latest is None:
        raise Conflict(_("That name has been moved or removed meanwhile."), "name")
    if latest.kind == Name.Kind.MAIN:
        raise Refusal(_("“%s” is the player’s main name. Rename the player first.") % name, "name")
    return latest
