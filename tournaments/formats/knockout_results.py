"""A knockout that was drawn somewhere else. The site has its games, but not its bracket."""

from collections import defaultdict
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy

from ladder.kinds.columns import Result
from ladder.kinds.placings import ranked
from tournaments.formats.base import Format

if TYPE_CHECKING:
    from tournaments.results import Results


class KnockoutResults(Format):
    key = key_without_boards = "knockout_results"
    label = gettext_lazy("Knockout, results only")
    summary = gettext_lazy("None: only enter the results of a knockout")
    ranks_by_round = True

    def places(self, results: "Results") -> dict[int, int]:
        """By each player's last game.

        One between two who had just lost is for a lower place, unless it leads on to another.
        """
        games = defaultdict(list)
        columns = results.round, results.game, results.player, results.result
        for round, game, player, result in zip(*(c.tolist() for c in columns), strict=True):
            games[round, game].append((player, result == Result.WIN))
        ordered = sorted(games.items())
        last = {player: key for key, seats in ordered for player, _has_won in seats}
        reach: dict[int, int] = {}
        beaten: set[int] = set()
        for (round, game), seats in ordered:
            is_main = any(each not in beaten or last[each] > (round, game) for each, _won in seats)
            for player, has_won in seats:
                reach[player] = 4 * round + 2 * is_main + has_won
                (beaten.discard if has_won else beaten.add)(player)
        return ranked({player: -far for player, far in reach.items()})

    def suits_a_grid(self, players: int, rounds: int) -> bool:
        return False
