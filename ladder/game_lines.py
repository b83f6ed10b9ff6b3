"""Games as one line each, for lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from ladder.models import Game, Seat
from ladder.rating_changes import RatingChange, rating_changes
from players.models import Player


@dataclass
class GameLine:
    game: Game
    changes: dict[int, RatingChange]  # By player id. Only the followed player's, if there is one.

    @property
    def change(self) -> RatingChange | None:
        """The followed player's, or else the biggest gain."""
        return max(self.changes.values(), key=lambda own: own.after - own.before, default=None)

    @property
    def seats(self) -> list[tuple[Seat, RatingChange | None]]:
        """In order of side."""
        seats = sorted(self.game.lineup, key=lambda seat: seat.side)
        return [(seat, self.changes.get(seat.player_id)) for seat in seats]

    @property
    def is_pending(self) -> bool:
        return bool(self.game.outcome) and not self.game.is_void and not self.changes


def game_lines(games: Sequence[Game], following: Player | None = None) -> list[GameLine]:
    lines = {game.pk: GameLine(game, {}) for game in games}
    changes = rating_changes(games, following.pk if following else None)
    for (game_id, player_id), change in changes.items():
        lines[game_id].changes[player_id] = change
    return list(lines.values())
