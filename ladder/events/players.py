"""What the events about who a player is have in common."""

from django.utils.translation import gettext as _

from ladder.access import may_change_player
from ladder.events.base import Event, Ref
from players.models import Account, Player


class PlayerEvent(Event):
    player: int
    other: int | None = None

    def about(self) -> list[int]:
        return [pk for pk in (self.player, self.other) if pk]

    def words(self) -> dict[str, object]:
        refs = (Ref(Player, pk, _("a player")) for pk in self.about())
        return dict(zip(("player", "other"), refs, strict=False))

    def may_undo(self, account: Account) -> bool:
        players = self.change.players.all()
        return super().may_undo(account) and all(may_change_player(account, p) for p in players)
