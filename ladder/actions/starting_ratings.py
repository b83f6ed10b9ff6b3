"""Ratings that players bring from elsewhere."""

from collections.abc import Iterable, Iterator
from dataclasses import field
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _, ngettext

from core.locks import write_lock
from core.refusals import Conflict, Refusal
from core.words import figure, gettext_noop
from ladder.actions.naming import NewName, name_for
from ladder.actions.previews import previewable
from ladder.events.base import Difference, Event, plain
from ladder.events.journal import changing
from ladder.models import Actor, Change, Ladder, StartingRating
from players.models import Player

MOST_EARLIER_GAMES = 1_000_000

MOST_DIFFERENCES = 200


class StartsChanged(Event):
    action = "ladder.starts"
    title = gettext_noop("Changed starting ratings")
    undo_title = gettext_noop("Undid a change to starting ratings")
    before: dict[str, Any]  # By player id, as `logged_start` gives them.
    after: dict[str, Any]
    given_at: dict[str, str] = field(default_factory=dict)  # Of those in `before`.

    def about(self) -> Iterable[int]:
        return map(int, self.after)

    def differences(self) -> Iterator[Difference]:
        ladder = self.change.ladders.get()
        for pk, player in Player.objects.in_bulk(list(self.about())[:MOST_DIFFERENCES]).items():
            starts = (
                _start_in_words(ladder, state[str(pk)]) for state in (self.before, self.after)
            )
            yield Difference(str(player), *starts)

    def undo(self, by: Actor, reason: str) -> Change:
        ladder = self.change.ladders.get()
        current = {start.player_id: start for start in ladder.starts.all()}
        players = Player.objects.in_bulk(self.about())
        starts, remove = [], []
        for pk, player in players.items():
            if player.merged_into_id or logged_start(current.get(pk)) != self.after[str(pk)]:
                raise Conflict(_("The starting rating of %s has changed since.") % player)
            if before := self.before[str(pk)]:
                starts.append(recalled_start(ladder, player, before, self.given_at.get(str(pk))))
            else:
                remove.append(player)
        return set_starting_ratings(ladder, starts, remove=remove, by=by, reason=reason)


def _start_in_words(ladder: Ladder, start: list[Any] | None) -> str:
    if start is None:
        return _("none")
    rating, deviation, games = start
    words = ladder.show(rating) if ladder.rounded(rating) == rating else plain(rating)
    words += f" ±{figure(deviation, 'g')}" if deviation else ""
    earlier = ngettext("%d earlier game", "%d earlier games", games) % games
    return f"{words}, {earlier}" if games else words


def check_start(ladder: Ladder, start: StartingRating) -> None:
    try:
        ladder.formula.check_start(start.rating, start.deviation)
        if start.player.merged_into_id:
            raise Refusal(_("This player has been merged into another."), "player")
        if start.player.is_ai:
            raise Refusal(_("AI players are never ranked, and take no starting rating."), "player")
        if not 0 <= start.games <= MOST_EARLIER_GAMES:
            raise Refusal(_("Earlier games must number from 0 to a million."), "games")
    except Refusal as refusal:
        raise Refusal(f"{start.player}: {refusal.message}", refusal.field) from None


def logged_start(start: StartingRating | None) -> list[float | None] | None:
    return [start.rating, start.deviation, start.games] if start else None


def recalled_start(
    ladder: Ladder, player: Player, logged: list[Any], given_at: str | None
) -> StartingRating:
    """Unsaved. The oldest entries of the log have no `given_at`."""
    rating, deviation, games = logged
    start = StartingRating(
        ladder=ladder, player=player, rating=rating, deviation=deviation, games=games
    )
    start.given_at = datetime.fromisoformat(given_at) if given_at else timezone.now()
    return start


def set_starting_ratings(
    ladder: Ladder,
    starts: Iterable[StartingRating] = (),
    *,
    remove: Iterable[Player] = (),
    by: Actor,
    reason: str = "",
) -> Change:
    """Sets unsaved starting ratings in place of their players' old ones, and removes others."""
    wanted: dict[int, StartingRating | None] = {player.pk: None for player in remove}
    for given in starts:
        if wanted.get(given.player_id):
            raise Refusal(_("%s is in two rows.") % given.player)
        wanted[given.player_id] = given

    with changing(by, reason) as journal:
        ladder = Ladder.objects.get(pk=ladder.pk)
        old = {start.player_id: start for start in ladder.starts.all()}
        for player_id, start in wanted.items():
            if player_id in old:
                old[player_id].delete()
            if start:
                check_start(ladder, start)
                start.ladder, start.given_at = ladder, old.get(player_id, start).given_at
        StartingRating.objects.bulk_create(filter(None, wanted.values()))
        journal.mark_stale(ladder, None)
        before, after = (
            {str(pk): logged_start(state.get(pk)) for pk in wanted} for state in (old, wanted)
        )
        given_at = {str(pk): old[pk].given_at.isoformat() for pk in wanted if pk in old}
        return journal.log(StartsChanged(before=before, after=after, given_at=given_at), ladder)


@previewable("ladder.starts")
def apply_starts(
    *, by: Actor, reason: str, ladder: Ladder, starts: list[dict[str, Any]], remove: list[int]
) -> Change:
    """`set_starting_ratings` for values that a preview can keep.

    Each start has a "player_id", or else the "name" of a player who is made along with the change.
    """

    def unsaved(name: str = "", **values: Any) -> StartingRating:
        if name:
            values["player"] = name_for(NewName(name), by=by).player
        return StartingRating(**values)

    with write_lock():
        ids = {*remove, *(start["player_id"] for start in starts if "player_id" in start)}
        if Player.objects.current().filter(pk__in=ids).count() < len(ids):
            raise Conflict(_("One of these players has since been merged into another."))
        return set_starting_ratings(
            ladder,
            [unsaved(**start) for start in starts],
            remove=Player.objects.filter(pk__in=remove),
            by=by,
            reason=reason,
        )
