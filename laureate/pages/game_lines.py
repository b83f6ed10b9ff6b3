"""Games as one line each, for lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from ladder.models import Game
from ladder.rating_changes import RatingChange, rating_changes
from players.models import Player


@dataclass
class GameLine:
    game: Game
    change: RatingChange | None  # The followed player's, or else the biggest gain.

    @property
    def is_pending(self) -> bool:
        return bool(self.game.outcome) and not self.game.is_void and self.change is None


def game_lines(games: Sequence[Game], following: Player | None = None) -> list[GameLine]:
    changes = rating_changes(games, following.pk if following else None)
    shown: dict[int, RatingChange] = {}
    for (game_id, _), change in sorted(
        changes.items(), key=lambda item: item[1].after - item[1].before
    ):
        shown[game_id] = change
    return [GameLine(game, shown.get(game.pk)) for game in games]
