"""Adding and renaming players, and marking them as AIs.

Ask `ladder.access.may_change_player` first, about each player.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.access import ladders_of
from ladder.actions.external_ids import new_external_id, replace_external_ids
from ladder.actions.moving_names import NameMoves, NamesEvent, active_player, first_played
from ladder.actions.previews import previewable
from ladder.events.base import Difference, PlayerEvent, Ref, has_become, plain
from ladder.events.journal import changing
from ladder.models import Actor, Change, Game
from players.enrolment import create_player, relabel
from players.models import Name, PastName, Player
from players.spelling import LONGEST_NAME, name_key


class PlayerCreated(PlayerEvent):
    action = "player.created"
    title = gettext_noop("Added the player %(player)s")


class PlayerRenamed(NamesEvent):
    action = "player.renamed"
    title = gettext_noop("Renamed %(before)s to %(after)s")
    before: int  # Both are ids of past names.
    after: int

    def words(self) -> dict[str, object]:
        names = {
            key: Ref(PastName, getattr(self, key), _("an erased name"))
            for key in ("before", "after")
        }
        return super().words() | names

    def undo(self, by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            player, name_moves = active_player(self.player), NameMoves(journal)
            labels = PastName.objects.in_bulk([self.before, self.after])
            if len(labels) < 2:
                raise Refusal(_("That name has been erased for good."))
            old, left = labels[self.before], labels[self.after]
            if str(left) != player.label:
                raise Conflict(has_become(_("The name"), left, player))
            relabel(player, old.text, old.qualifier)
            name_moves.revert(self.steps)
            player.names.filter(kind=Name.Kind.MAIN).update(text=player.name)
            restored = remember_label(player)
            return name_moves.log(PlayerRenamed, player, before=left.pk, after=restored.pk)


class AiChanged(PlayerEvent):
    action = "player.ai"
    title = gettext_noop("Changed whether %(player)s is an AI")
    after: bool

    def differences(self) -> Iterator[Difference]:
        yield Difference(_("AI player"), plain(not self.after), plain(self.after))

    def undo(self, by: Actor, reason: str) -> Change:
        player, left = active_player(self.player), self.after
        if player.is_ai != left:
            raise Conflict(has_become(_("AI player"), left, player.is_ai))
        return set_ai(player, not left, by=by, reason=reason)


def add_player(
    name: str, *, qualifier: str = "", is_ai: bool = False, external_id: str = "", by: Actor
) -> Player:
    """Makes a player ahead of their first game. With an `external_id`, any name will do."""
    with changing(by) as journal:
        player = create_player(
            name, qualifier=qualifier, is_ai=is_ai, may_share_name=bool(external_id)
        )
        if external_id:
            replace_external_ids(player, [new_external_id(external_id, by)])
        journal.log(PlayerCreated(player=player.pk))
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

        name_moves, main = NameMoves(journal), player.main_name
        if main.key != name_key(player.name):
            new = player.names.filter(key=name_key(player.name)).first()
            new = new or name_moves.add(Name.spelled(player.name, player, Name.Kind.ALIAS))
            name_moves.assign(main, player, Name.Kind.ALIAS)
            name_moves.assign(new, player, Name.Kind.MAIN)
        player.names.filter(kind=Name.Kind.MAIN).update(text=player.name)
        if name_key(old.qualifier) != name_key(player.qualifier):
            keep_qualified_name(name_moves, old, player)
        new_label = remember_label(player)
        return name_moves.log(PlayerRenamed, player, before=old.pk, after=new_label.pk)


def remember_label(player: Player) -> PastName:
    return PastName.objects.create(player=player, text=player.name, qualifier=player.qualifier)


def keep_qualified_name(name_moves: NameMoves, old: PastName, player: Player) -> None:
    """Old sheets go on saying “Anna (Oslo)” when no player has that qualifier any more."""
    alias = Name.spelled(str(old), player, Name.Kind.ALIAS)
    is_needed = old.qualifier and not player.names.filter(key=alias.key).exists()
    if is_needed and len(alias.text) <= LONGEST_NAME:
        name_moves.add(alias)


@previewable("player.ai")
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
        for ladder, since in first_played(Game.objects.played_by(player)).items():
            journal.mark_stale(ladder, since)
        return journal.log(AiChanged(player=player.pk, after=is_ai), *ladders_of(player))
