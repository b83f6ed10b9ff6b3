"""The ratings that a change would give, without storing any."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.locks import snapshot
from ladder.columns import read_columns
from ladder.kinds.columns import GameColumns
from ladder.models import Ladder, StartingRating
from ladder.ratings.rankings import IDLE, Ranking, limits_of
from ladder.replay import engine, storage
from ladder.replay.histories import Histories
from ladder.scopes import Scope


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
) -> list[Leader]:
    """The first of the drafted games correct the games in `replaced`. The rest are new."""
    scope = Scope(ladder)
    drafted.ids[: len(replaced)] = replaced
    with snapshot():
        games = _in_rating_order(read_columns(ladder, scope.games()), drafted)
    seeded = [*ladder.starts.values_list("player", flat=True), *(new.player_id for new in starts)]
    players = np.union1d(games.players, np.array(seeded, np.int64))
    opening = storage.starting_records(scope, players, starts)
    blank = Histories.blank(players, opening)
    inputs = engine.Inputs(scope, [], None, games.among(players), blank, None, opening["rating"])
    now = engine.compute(inputs).histories.closing
    ranking = Ranking(players, now, now, *limits_of(ladder))
    return [
        Leader(
            int(players[at]),
            int(ranking.ranks[at]) or None,
            now["rating"][at],
            int(now["games"][at]),
        )
        for at in ranking.order[: min(sum(ranking.group_sizes[:IDLE]), limit)]
    ]


def _in_rating_order(stored: GameColumns, drafted: GameColumns) -> GameColumns:
    both = stored.followed_by(drafted)
    # A correction keeps the place of its game among those of the same time.
    _, first_with_id, same_id = np.unique(both.ids, return_index=True, return_inverse=True)
    order = np.lexsort(
        (np.where(both.ids > 0, first_with_id[same_id], np.arange(len(both))), both.at)
    )
    return both.take(order[(order >= len(stored)) | ~np.isin(both.ids, drafted.ids)[order]])


def read_for_moves(ladder_id: int) -> tuple[Ladder, Callable[[], dict[str, Any]]]:
    """Reads a stale ladder now. The function works out who would move, without the database."""
    inputs = engine.read(ladder_id)
    return inputs.scope.ladder, lambda: engine.compute(inputs).moves()
