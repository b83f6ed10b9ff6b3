"""A game with what its row has changed, and with all else as it is on the site."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace

from django.utils import timezone
from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.digests import OF_THE_RESULT, compared_fields
from ladder.events.base import Difference, plain
from ladder.events.logged_games import game_differences
from ladder.kinds.base import Kind
from ladder.kinds.checks import GameChecker
from ladder.kinds.drafts import GAME_COLUMNS, SEAT_COLUMNS, GameDraft, SeatDraft
from ladder.models import Game

# No result can clash with these, so what the site has of them always stays.
OF_THE_OCCASION = ("k", "round", "note", "external_id", "played_at")

Seated = list[tuple[SeatDraft | None, SeatDraft | None]]  # Each of the game's, with the row's.


@dataclass
class Correction:
    kind: Kind
    game: Game
    row: ImportedGame
    changed: set[str]  # The fields in which the row differs from when it was last imported.

    @property
    def changes_tournament(self) -> bool:
        """Another day may belong to another edition."""
        is_redated = "played_at" in self.changed and bool(self.row.tournament)
        return is_redated or "tournament" in self.changed

    def draft(self) -> GameDraft:
        """Made afresh, because the row's new players and tournament get their ids late."""
        changed, row, game = set(self.changed), self.row, self.game.as_draft()
        if self.changes_tournament:
            changed.add("tournament_id")
            if game.k is None:  # It followed its tournament's, and the new one may have another.
                changed.add("k")
        if row.offset is None:
            changed.discard("played_at")
        check = GameChecker(self.kind, timezone.localtime()).check
        # What was edited on the site gives way only where it cannot stand beside the new values.
        for also in ((), ("result", "gammon", "length")):
            with suppress(Refusal):
                check(draft := _merged(game, row, {*changed, *also}), was_drawn=True)
                return draft
        of_the_play = {*compared_fields(self.kind)} - {*OF_THE_OCCASION}
        return _merged(game, row, changed | of_the_play)

    def differences(self) -> Iterator[Difference]:
        before, after = self.game.as_draft(), self.draft()
        is_new = self.changes_tournament and self.row.tournament and not after.tournament_id
        if before == after and not is_new:
            return
        earlier = {seat.player_id: seat for seat in before.seats}
        for seat in after.seats:  # The log's words look names up, and new ones are not stored yet.
            if seat.name_id < 0 and seat.player_id in earlier:
                yield Difference(_("Played as"), earlier[seat.player_id].label, _("a new name"))
                seat.name_id = earlier[seat.player_id].name_id
            if (seat.handover_name_id or 0) < 0:
                yield Difference(seat.label, plain(None), _("a handover to a new player"))
                seat.handover_name_id = None
        if is_new:
            after.tournament_id = before.tournament_id
        yield from game_differences(self.kind, before, after)
        if is_new:
            yield Difference(_("Tournament"), plain(self.game.tournament), self.row.tournament)


def _merged(game: GameDraft, row: ImportedGame, changed: set[str]) -> GameDraft:
    seated = _seated(game, row)
    if "players" in changed and any(
        not (ours and theirs) or ours.side != theirs.side for ours, theirs in seated
    ):
        changed = changed | {"result"}
    if changed & {"result", "sets"}:
        changed = changed | {"outcome", "sets", "side", *OF_THE_RESULT}
    draft = replace(game, seats=[], **{n: getattr(row, n) for n in changed & {*GAME_COLUMNS}})
    for ours, theirs in seated:
        if seat := _seat(ours, theirs, changed):
            draft.seats.append(seat)
            # Sides may have been numbered anew, and the first move goes with the player.
            source, first = (theirs, row.first) if "first" in changed else (ours, game.first)
            if source and first and source.side == first:
                draft.first = seat.side
    return draft


def _seat(ours: SeatDraft | None, theirs: SeatDraft | None, changed: set[str]) -> SeatDraft | None:
    if not (ours and theirs):
        alone = theirs if "players" in changed else ours
        return alone and SeatDraft(**{f.name: getattr(alone, f.name) for f in fields(SeatDraft)})
    taken = changed & {*SEAT_COLUMNS}
    is_same = ours.player_id == theirs.player_id
    if ("character" if is_same else "players") in changed:
        taken |= {"player_id", "name_id", "label", "owner"}
    return replace(ours, **{name: getattr(theirs, name) for name in taken})


def _seated(game: GameDraft, row: ImportedGame) -> Seated:
    """In the game's order. A player whom only the row has replaces one whom only the game has."""
    theirs = {seat.player_id: seat for seat in row.seats}
    ours = {seat.player_id for seat in game.seats}
    strangers = [seat for seat in row.seats if seat.player_id not in ours]
    seated: Seated = [
        (seat, theirs.get(seat.player_id) or (strangers.pop(0) if strangers else None))
        for seat in game.seats
    ]
    return seated + [(None, seat) for seat in strangers]
