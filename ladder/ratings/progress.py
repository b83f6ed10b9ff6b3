"""What one game meant to one of its players."""

from dataclasses import dataclass

from core.arrays import to_micros
from ladder.models import Game
from ladder.models.ladder import Tier
from ladder.ratings.changes import RatingChange, rating_changes
from ladder.replay.storage import load_histories
from ladder.scopes import Scope
from players.models import Player


@dataclass(frozen=True)
class Progress:
    change: RatingChange
    games: int  # Rated ones, up to and including this.

    @property
    def games_needed(self) -> int:
        return int(self.change.ladder.settings["established_games"])

    @property
    def is_provisional(self) -> bool:
        return self.games < self.games_needed

    @property
    def is_newly_established(self) -> bool:
        return self.games == self.games_needed

    @property
    def new_tier(self) -> Tier | None:
        """The tier that this game led into, upwards or downwards."""
        ladder = self.change.ladder
        had_a_tier = self.games > max(self.games_needed, 1)
        before = ladder.tier_at(self.change.before) if had_a_tier else None
        after = None if self.is_provisional else ladder.tier_at(self.change.after)
        return after if after != before else None


def progress_in(game: Game, player: Player) -> Progress | None:
    """None if the game moved no rating of this player's, or has not yet."""
    change = rating_changes([game], only=player.pk).get((game.pk, player.pk))
    if change is None or not change.rated:
        return None
    at = to_micros(game.played_at)
    histories = load_histories(Scope(game.ladder), [player.pk], at, at)
    return Progress(change, int(histories.records(histories.stops_after(at))["games"][0]))
