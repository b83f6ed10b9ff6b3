"""The ratings that a change would give, without storing any."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Ints
from core.locks import snapshot
from ladder.columns import read_ladder
from ladder.kinds.columns import GameColumns
from ladder.models import Ladder, StartingRating
from ladder.ratings.eligibility import IDLE, Eligibility
from ladder.ratings.rankings import Ranking
from ladder.replay import engine, storage
from ladder.replay.histories import Histories
from ladder.scopes import Scope

# From the times and ids of games in order of time, to their positions in the order of rating.
Arrange = Callable[[Ints, Ints], Ints]


class Leader(NamedTuple):
    player_id: int
    rank: int | None
    rating: float
    games: int


def leaders_after(
    ladder: Ladder,
    drafted: GameColumns,
    replaced: Sequence[int],
    starts: Sequence[StartingRating],
    limit: int,
    arrange: Arrange,
) -> list[Leader]:
    """With the drafted games, and without those in `replaced`. New games have negative ids."""
    scope = Scope(ladder)
    with snapshot():
        games = _in_rating_order(read_ladder(ladder), drafted, replaced, arrange)
    seeded = [*ladder.starts.values_list("player", flat=True), *(new.player_id for new in starts)]
    players = np.union1d(games.players, np.array(seeded, np.int64))
    opening = storage.starting_records(scope, players, starts)
    blank = Histories.blank(players, opening)
    inputs = engine.Inputs(scope, [], None, games.among(players), blank, None, opening["rating"])
    now = engine.compute(inputs).histories.closing
    ranking = Ranking(players, now, now, Eligibility.of(ladder))
    return [
        Leader(
            int(players[at]),
            int(ranking.ranks[at]) or None,
            now["rating"][at],
            int(now["games"][at]),
        )
        for at in ranking.order[: min(sum(ranking.group_sizes[:IDLE]), limit)]
    ]


def _in_rating_order(
    stored: GameColumns, drafted: GameColumns, replaced: Sequence[int], arrange: Arrange
) -> GameColumns:
    both = stored.followed_by(drafted)
    # A correction keeps the place of its game among those of the same time.
    _, first_with_id, same_id = np.unique(both.ids, return_index=True, return_inverse=True)
    order = np.lexsort((first_with_id[same_id], both.at))
    order = order[(order >= len(stored)) | ~np.isin(both.ids, replaced)[order]]
    return both.take(order[arrange(both.at[order], both.ids[order])])


def read_for_moves(ladder_id: int) -> tuple[Ladder, Callable[[], dict[str, Any]]]:
    """Reads a stale ladder now. The function works out who would move, without the database."""
    inputs = engine.read(ladder_id)
    return inputs.scope.ladder, lambda: engine.compute(inputs).moves()
