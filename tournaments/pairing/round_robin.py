"""A round robin by the circle method, which also finds its way on after the field has changed."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from tournaments.pairing.field import Draw, Entrant, cheapest_pairs


def cycles_completed(entrants: Sequence[Entrant]) -> int:
    """How many times every available entrant has met every other."""
    available = [entrant for entrant in entrants if entrant.is_available]
    return min((one.met[other.id] for one, other in combinations(available, 2)), default=0)


def pair_round_robin(entrants: Sequence[Entrant]) -> Draw:
    """The next round. Entrants keep their order from round to round, with latecomers last."""
    cycle = cycles_completed(entrants)
    available = [i for i, entrant in enumerate(entrants) if entrant.is_available]
    turns = {
        (i, j): _turn(i, j, len(entrants))
        for i, j in combinations(available, 2)
        if entrants[i].met[entrants[j].id] == cycle
    }
    sizes = Counter(turns.values())
    fullest = max(sorted(sizes), key=sizes.__getitem__, default=0)
    pairs = [pair for pair, turn in turns.items() if turn == fullest]
    if len(pairs) < len(available) // 2:
        costs = ((*pair, int(turn != fullest)) for pair, turn in turns.items())
        pairs = cheapest_pairs(len(entrants), costs)

    # Parity gives everyone the first move against half of the field, and each cycle reverses it.
    boards = [(i, j) if (i + j + cycle) % 2 else (j, i) for i, j in pairs]
    playing = {position for pair in pairs for position in pair}
    return Draw(
        boards=[(entrants[first].id, entrants[second].id) for first, second in boards],
        byes=[entrants[i].id for i in available if i not in playing],
    )


def _turn(i: int, j: int, size: int) -> int:
    """The turn of the circle at which positions i < j meet. An even field's last is the hub."""
    circle = size - 1 + size % 2
    return (2 * i if j == circle else i + j) % circle
