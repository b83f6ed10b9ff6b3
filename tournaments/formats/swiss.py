"""Swiss pairing as one matching of least cost. It follows no federation's rules to the letter.

Each aim outweighs all those after it:

1. The bye goes to somebody who has had fewest.
2. As few players as possible meet again.
3. Nobody moves first three times more often than second, or the other way round.
4. Scores are as equal as they can be, and the bye goes to a low score.
5. Players who are due opposite moves meet.
6. Within a score, the upper half of the seeds meets the lower half, in order.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from django.utils.translation import gettext as _, gettext_lazy

from tournaments.formats.base import Draw, Entrant, Format, cheapest_pairs

if TYPE_CHECKING:
    from tournaments.rounds import Schedule

LARGEST_IMBALANCE = 2

Faults = dict[tuple[int, int], tuple[int, ...]]


class Swiss(Format):
    key = "swiss"
    label = gettext_lazy("Swiss")
    summary = gettext_lazy("Swiss: players on equal points meet")
    is_paired = True

    def obstacle(self, schedule: "Schedule") -> str:
        waiting = schedule.open_round
        return _("Round %d needs all of its results first.") % waiting.number if waiting else ""

    def draws(self, schedule: "Schedule", to_end: bool) -> Iterator[Draw]:
        yield pair_swiss(schedule.seeded_entrants())

    def rematches(self, schedule: "Schedule", number: int) -> list[int]:
        met = {entrant.id: entrant.met for entrant in schedule.entrants()}
        return [
            board for board, one, other in schedule.round(number).waiting if met[one][other] > 1
        ]

    def suits_a_grid(self, players: int, rounds: int) -> bool:
        return False


def pair_swiss(seeded: Sequence[Entrant]) -> Draw:
    """The next round for these entrants, who come strongest first."""
    ranked = sorted((e for e in seeded if e.is_available), key=lambda entrant: -entrant.points)
    size = len(ranked)
    faults = _board_faults(ranked) | (_bye_faults(ranked) if size % 2 else {})
    costs = _weighed(list(faults.values()), boards=size // 2 + 1)
    pairs = cheapest_pairs(size + 1, ((*p, cost) for p, cost in zip(faults, costs, strict=True)))
    games = [(ranked[upper], ranked[lower]) for upper, lower in pairs if lower < size]
    return Draw(
        boards=[_in_order_of_moving(*game, board) for board, game in enumerate(games)],
        byes={ranked[upper].id: 1 for upper, lower in pairs if lower == size},
    )


def _board_faults(ranked: list[Entrant]) -> Faults:
    """For every two places, how far their meeting falls short of aims 2 to 6."""
    groups = Counter(entrant.points for entrant in ranked)
    balances, dues = [e.balance for e in ranked], [_due(e) for e in ranked]
    faults: Faults = {}
    for (i, upper), (j, lower) in combinations(enumerate(ranked), 2):
        gap = round(2 * (upper.points - lower.points))
        ideal_distance = 1 if gap else groups[upper.points] // 2
        faults[i, j] = (
            upper.met[lower.id],
            balances[i] * balances[j] > 0
            and min(abs(balances[i]), abs(balances[j])) >= LARGEST_IMBALANCE,
            gap**2,
            dues[i] * dues[j] > 0,
            (j - i - ideal_distance) ** 2,
        )
    return faults


def _bye_faults(ranked: list[Entrant]) -> Faults:
    """The bye is one more player, a point behind the last."""
    fewest, size = min(entrant.byes for entrant in ranked), len(ranked)
    score = ranked[-1].points - 1
    return {
        (i, size): (0, 0, round(2 * (entrant.points - score)) ** 2, 0, size * (size - i))
        for i, entrant in enumerate(ranked)
        if entrant.byes == fewest
    }


def _weighed(faults: list[tuple[int, ...]], boards: int) -> list[int]:
    """One cost for each row, in which a column outweighs the later ones on all boards together."""
    costs = np.zeros(len(faults), object)  # These outgrow 64 bits.
    for column in zip(*faults, strict=True):
        costs = costs * (boards * max(column) + 1) + np.array(column, object)
    return list(map(int, costs))


def _due(entrant: Entrant) -> int:
    """Positive if the entrant is due to move first, and negative if second."""
    return -(entrant.balance or sum(entrant.moves[-1:]))


def _in_order_of_moving(upper: Entrant, lower: Entrant, board: int) -> tuple[int, int]:
    def had_first(entrant: Entrant) -> tuple[int, list[int]]:
        return entrant.balance, [*reversed(entrant.moves), 0]

    if had_first(upper) == had_first(lower):
        upper_first = _due(upper) > 0 if upper.moves else board % 2 == 0
    else:
        upper_first = had_first(upper) < had_first(lower)
    return (upper.id, lower.id) if upper_first else (lower.id, upper.id)
