"""Who plays next, and with whom. Values in, values out."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations, pairwise, product

from ladder.even_teams import Split, even_splits
from tournaments.formats.base import cheapest_pairs

Seating = list[list[int]]  # One game's sides, as players' ids.
Group = frozenset[int]

REMATCH = 10**12  # Dearer than any gaps in rating.
SAME_PARTNER = 25**2  # As dear as teams that are 25 points apart.
SMALLEST_TABLE = 3
NEARBY_TABLES = 3  # Players are exchanged between tables that are this near in strength.
LARGEST_TEAM_EXCHANGED = 3  # Larger ones come out even from any group.


class Evening:
    """What has happened so far tonight."""

    def __init__(self, ratings: Mapping[int, float]) -> None:
        self.ratings = ratings
        self.games: Counter[int] = Counter()
        self.rests: Counter[int] = Counter()
        self.resting: set[int] = set()  # Those who have not played since they last sat out.
        self._starts: Counter[int] = Counter()  # First moves, less second ones.
        self._met: Counter[Group] = Counter()
        self._partners: Counter[Group] = Counter()
        self._meetings: Counter[frozenset[Group]] = Counter()

    def note(self, sides: Seating) -> None:
        players = [pk for side in sides for pk in side]
        self.games.update(players)
        self._starts.update(sides[0])
        self._starts.subtract(sides[-1])
        self._met.update(map(frozenset, combinations(players, 2)))
        self._partners.update(frozenset(pair) for side in sides for pair in combinations(side, 2))
        self._meetings[frozenset(map(frozenset, sides))] += 1

    def is_rematch(self, sides: Seating) -> bool:
        return frozenset(map(frozenset, sides)) in self._meetings

    def _claim(self, pk: int) -> tuple[bool, Fraction]:
        """To the next game. It goes by shares, so that a latecomer owes no rests."""
        return pk in self.resting, Fraction(self.rests[pk] + 1, self.games[pk] + 1)

    def _in_turn(self, free: Sequence[int]) -> list[int]:
        return sorted(free, key=self._claim, reverse=True)

    def _in_order(self, sides: Seating) -> Seating:
        return sorted(sides, key=lambda side: sum(self._starts[pk] for pk in side))

    def _pair_cost(self, one: int, other: int) -> int:
        gap = self.ratings[one] - self.ratings[other]
        return self._met[frozenset((one, other))] ** 2 * REMATCH + round(gap**2)

    def duels(self, free: Sequence[int], most: int) -> list[Seating]:
        """Of those with an equal claim, whoever leaves the best games sits out."""
        queue, seats = self._in_turn(free), 2 * min(len(free) // 2, most)
        if not seats:
            return []
        least = self._claim(queue[seats - 1])
        queue = [pk for pk in queue if self._claim(pk) >= least]
        size, benches = len(queue), range(len(queue), 2 * len(queue) - seats)
        costs = [
            (i, j, self._pair_cost(queue[i], queue[j])) for i, j in combinations(range(size), 2)
        ]
        costs += [(i, j, 0) for i in range(size) if self._claim(queue[i]) == least for j in benches]
        pairs = cheapest_pairs(size + len(benches), costs)
        return [self._in_order([[queue[i]], [queue[j]]]) for i, j in pairs if j < size]

    def teams(self, free: Sequence[int], most: int, team_size: int) -> list[Seating]:
        def price(split: Split) -> float:
            teams = split.one, split.other
            again = sum(self._partners[frozenset(p)] for t in teams for p in combinations(t, 2))
            return self._meetings[frozenset(teams)] * REMATCH + again * SAME_PARTNER + split.gap**2

        @cache
        def best(group: Group) -> Split:
            return min(even_splits({pk: self.ratings[pk] for pk in sorted(group)}), key=price)

        groups = self._by_strength(free, [2 * team_size] * min(len(free) // (2 * team_size), most))
        if team_size <= LARGEST_TEAM_EXCHANGED:
            _exchange(groups, lambda group: price(best(group)))
        return [self._in_order([sorted(team) for team in best(group)[1:]]) for group in groups]

    def tables(self, free: Sequence[int], most: int, table_size: int) -> list[Seating]:
        """Of nearly equal sizes. Two who would be a table of their own wait instead."""
        count = min(-(-len(free) // table_size), most) if len(free) > 1 else 0
        if count > 1 and len(free) < count * min(SMALLEST_TABLE, table_size):
            count -= 1
        seats = min(len(free), count * table_size)
        groups = self._by_strength(free, [len(range(n, seats, count)) for n in range(count)])
        cost = cache(self._pair_cost)
        _exchange(groups, lambda group: sum(cost(*pair) for pair in combinations(group, 2)))
        return [self._in_order([[pk] for pk in sorted(group)]) for group in groups]

    def _by_strength(self, free: Sequence[int], sizes: list[int]) -> list[Group]:
        playing = sorted(self._in_turn(free)[: sum(sizes)], key=lambda pk: -self.ratings[pk])
        return [frozenset(playing[a:b]) for a, b in pairwise(accumulate(sizes, initial=0))]


def _exchange(groups: list[Group], cost: Callable[[Group], float]) -> None:
    """Exchanges players between the groups for as long as that lowers their cost."""
    nearby = [(i, j) for i, j in combinations(range(len(groups)), 2) if j - i <= NEARBY_TABLES]
    cost, is_improving = cache(cost), True
    while is_improving:
        is_improving = False
        for i, j in nearby:
            now = groups[i], groups[j]
            others = ((now[0] ^ {a, b}, now[1] ^ {a, b}) for a, b in product(*map(sorted, now)))
            groups[i], groups[j] = min(now, *others, key=lambda two: cost(two[0]) + cost(two[1]))
            is_improving |= groups[i] != now[0]
