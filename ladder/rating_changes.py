"""What games did to their players' ratings, for lists of games."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ladder.models import Game, Ladder, StaleMark
from ladder.replay.storage import load_histories
from ladder.systems.table import to_micros


@dataclass(frozen=True)
class RatingChange:
    ladder: Ladder
    before: float
    after: float
    result: int
    rated: bool

    def __str__(self) -> str:
        return self.ladder.show_change(self.before, self.after)


def pending_games(games: Iterable[Game]) -> set[int]:
    """The ids of those games that a replay has yet to reach."""
    marks: list[tuple[int, datetime | None]] = list(
        StaleMark.objects.values_list("ladder", "since").distinct()
    )
    return {
        game.pk
        for game in games
        for ladder_id, since in marks
        if game.ladder_id == ladder_id and (since is None or since <= game.played_at)
    }


def rating_changes(
    games: Iterable[Game], only: int | None = None
) -> dict[tuple[int, int], RatingChange]:
    """By game id and player id. Pending, void and unfinished games are left out.

    The games come with their ladders and seats. `only` keeps to one player's changes.
    """
    counted = [game for game in games if game.outcome and not game.is_void]
    pending = pending_games(counted)
    by_ladder = defaultdict(list)
    for game in counted:
        if game.pk not in pending:
            by_ladder[game.ladder].append(game)

    changes = {}
    for ladder, own in by_ladder.items():
        times = [to_micros(game.played_at) for game in own]
        players = [only] if only else [seat.player_id for game in own for seat in game.lineup]
        histories = load_histories(ladder, players, min(times), max(times))
        found = np.flatnonzero(np.isin(histories.entries["game"], [game.pk for game in own]))
        owners = histories.players[np.searchsorted(histories.bounds, found, "right") - 1]
        entries = histories.entries[found][["game", "rating", "result", "rated"]].tolist()
        for player_id, before, (game_id, *rest) in zip(
            owners.tolist(), histories.ratings_before()[found].tolist(), entries, strict=True
        ):
            changes[game_id, player_id] = RatingChange(ladder, before, *rest)
    return changes
