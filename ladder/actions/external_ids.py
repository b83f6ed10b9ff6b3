"""Giving players the ids that other programs know them by. Ask `may_change_player` first."""

from collections.abc import Collection

from django.db.models import F
from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.access import ladders_of
from ladder.actions.moving_names import active_player
from ladder.events.base import Audience, PlayerEvent
from ladder.events.journal import changing
from ladder.models import Actor, ApiKey, Change, ExternalId
from players.models import Player
from players.spelling import UNSTORABLE


class ExternalIdChanged(PlayerEvent):
    action = "player.external_id"
    title = gettext_noop("Changed the account id of %(player)s")
    audience = Audience.ORGANISERS
    before: list[int]  # Both hold ids of rows.
    after: list[int]

    def undo(self, by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            player = active_player(self.player)
            earlier = list(player.external_ids.filter(pk__in=self.before))
            if _current(player) != self.after or len(earlier) < len(self.before):
                raise Conflict(_("The account id of %s has changed since.") % player)
            return journal.log(replace_external_ids(player, earlier), *ladders_of(player))


def new_external_id(text: str, by: Actor) -> ExternalId:
    if UNSTORABLE.search(text):
        raise Refusal(_("An account id cannot hold control characters."), "external_id")
    return ExternalId(text=text, given_by=by if isinstance(by, ApiKey) else None)


def _check_free(text: str) -> None:
    """The refusal does not say whose it is, which the asker may have no right to know."""
    if ExternalId.objects.filter(text=text, is_current=True).exists():
        raise Conflict(_("Another player has this account id."), "external_id")


def set_external_id(player: Player, text: str, *, by: Actor, reason: str = "") -> Change | None:
    """It replaces all that the player had, and empty text leaves none. None if nothing changes."""
    with changing(by, reason) as journal:
        player = active_player(player.pk)
        own = player.external_ids.filter(is_current=True).first()
        if text == (own.text if own else ""):
            return None
        event = replace_external_ids(player, [new_external_id(text, by)] if text else [])
        return journal.log(event, *ladders_of(player))


def replace_external_ids(player: Player, rows: Collection[ExternalId]) -> ExternalIdChanged:
    before = _current(player)
    player.external_ids.update(is_current=False)
    for row in rows:
        _check_free(row.text)
        row.player, row.is_current = player, True
        row.save()
        _allow_namesakes(player)
    return ExternalIdChanged(player=player.pk, before=before, after=_current(player))


def move_external_ids(source: Player, target: Player) -> list[int]:
    """For a merge, after which both players' ids lead to `target`. Returns the rows moved."""
    moved = _current(source)
    if moved:
        ExternalId.objects.filter(pk__in=moved).update(player=target, merges=F("merges") + 1)
        _allow_namesakes(target)
    return moved


def move_external_ids_back(moved: list[int], source: Player, target: Player) -> None:
    target.external_ids.filter(pk__in=moved).update(player=source, merges=F("merges") - 1)


def _current(player: Player) -> list[int]:
    return list(player.external_ids.filter(is_current=True).values_list("pk", flat=True))


def _allow_namesakes(player: Player) -> None:
    player.may_share_name = True
    player.save(update_fields=["may_share_name"])
