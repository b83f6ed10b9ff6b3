from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from core.refusals import Refusal
from ladder.actions.naming import seat_for
from ladder.kinds.base import side_names
from ladder.kinds.drafts import GameDraft
from ladder.kinds.fields import Field
from ladder.kinds.matches import turned_sets
from ladder.models import Game
from matchmaking.models.match import Match
from matchmaking.models.seat import LONGEST_OBJECTION
from players.models import Player


def scores_fit(one: GameDraft, other: GameDraft) -> bool:
    """A score that either leaves out contradicts nothing."""
    told = {seat.player_id: seat.score for seat in one.seats}
    return all(len({told.get(seat.player_id), seat.score} - {None}) < 2 for seat in other.seats)


def _finish(game: GameDraft) -> set[tuple[frozenset[int], int]]:
    """Each team with its place, or else whether it won, however the sides are numbered."""
    places = {seat.side: seat.place or game.outcome == f"side{seat.side}" for seat in game.seats}
    return {
        (frozenset(seat.player_id for seat in game.seats if seat.side == side), place)
        for side, place in places.items()
    }


class Report(models.Model):
    """What one player says happened. Sides are those of the match."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="report")
    side = models.SmallIntegerField()  # Whose word this is.
    played_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=10)
    is_forfeit = models.BooleanField(default=False)  # The losers did not come to their board.
    details = models.JSONField(default=dict)  # The kind's fields. A seat's name ends in its side.
    made_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(null=True, blank=True)  # By the other side.
    objection = models.CharField(max_length=LONGEST_OBJECTION, blank=True)

    def __str__(self) -> str:
        if self.is_forfeit:
            absent = side_names(self.as_draft(), 2 if self.outcome == "side1" else 1)
            return _("%s did not come") % absent
        return self.match.ladder.kind.headline(self.as_draft())

    @property
    def reporter(self) -> Player:
        return self.match.player1 if self.match.is_group else self.match.players[self.side - 1]

    @property
    def confirmers(self) -> list[Player]:
        """Players of another side. None of them can confirm over somebody else's objection."""
        objectors = {seat.player for seat in self.match.lineup if seat.objection}
        return [each for each in self.match.opponents_of(self.reporter) if objectors <= {each}]

    @property
    def starter(self) -> Player | None:
        first = self.details.get("first")
        return next((player for player, side in self.match.sides if side == first), None)

    def is_disputed_by(self, player: Player) -> bool:
        if self.match.is_group:
            return any(seat.objection for seat in self.match.lineup if seat.player == player)
        return bool(self.objection) and player != self.reporter

    def moved_to(self, match: Match) -> "Report":
        """The same word on another match of the two, whose sides may be the other way round."""
        sides = {n: match.side_of(player) for n, player in enumerate(self.match.players, 1)}

        def moved(name: str) -> str:
            return name[:-1] + str(sides[int(name[-1])]) if name[-1].isdigit() else name

        details = {moved(name): value for name, value in self.details.items()}
        if first := details.get("first"):
            details["first"] = sides[first]
        if details.get("sets") and sides[1] == 2:
            details["sets"] = turned_sets(details["sets"])
        return Report(
            match=match,
            side=sides[self.side],
            played_at=max(self.played_at, match.agreed_at or self.played_at),
            outcome=moved(self.outcome),
            details=details,
        )

    def agrees_with(self, game: GameDraft) -> bool:
        """Whether a game of the same players has this result, on the same terms."""
        is_rated = self.match.is_rated and not self.is_forfeit
        if self.match.is_group:
            own = self.as_draft()
            is_alike = _finish(own) == _finish(game) and scores_fit(own, game)
            return is_alike and is_rated == (not game.unrated)
        winner = {"side1": self.match.player1_id, "side2": self.match.player2_id}.get(self.outcome)
        won = next((s.player_id for s in game.seats if game.outcome == f"side{s.side}"), None)
        if game.length and self.details.get("length") not in (None, game.length):
            return False
        told = (winner, bool(self.details.get("gammon")), is_rated)
        return told == (won, game.gammon, not game.unrated) and scores_fit(self.as_draft(), game)

    def as_draft(self) -> GameDraft:
        def told(declared: Iterable[Field], side: object = "") -> dict[str, Any]:
            return {f.name: self.details.get(f"{f.name}{side}", f.blank) for f in declared}

        match, kind = self.match, self.match.ladder.kind
        if match.has_reported_lineup:
            seats = [seat.as_draft() for seat in match.lineup]
        else:
            seats = [
                seat_for(player.main_name, side=side, **told(kind.seat_fields, side))
                for player, side in match.sides
            ]
        draft = GameDraft(self.played_at, seats, self.outcome, **told(kind.game_fields))
        draft.unrated = Game.Unrated.FORFEIT.value if self.is_forfeit else ""
        if match.is_group:
            with suppress(Refusal):  # `check_result` says why.
                kind.check(draft)  # Places may follow from scores.
        return draft
