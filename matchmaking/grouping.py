"""Who plays in one game of teams or at one table, and on which side. Values in, values out."""

from collections.abc import Iterator
from heapq import merge
from itertools import combinations

from ladder.even_teams import even_splits
from ladder.formulas.base import Formula
from matchmaking.shapes import Shape
from matchmaking.windows import Line, Seeker, suits_both

Sides = list[list[int]]  # Player ids.
NOTICEABLE = 1e-6  # In rating points. Less is rounding, which must not keep teams changing.


def group_off(formula: Formula, seekers: list[Seeker], shape: Shape) -> Iterator[list[Seeker]]:
    """Each game's seekers. They come in order of arrival, which is the order of choosing.

    Each takes the nearest ratings that fill the game, so that everybody in it suits everybody.
    """
    pool = _Pool(formula, seekers)
    for place, chooser in enumerate(seekers):
        if place in pool.taken:
            continue
        counts = range(len(chooser.players) - 1, shape.most_couples + 1)
        games = filter(None, (pool.fill(place, n, shape.seats - 2 * n) for n in counts))
        if game := min(games, key=pool.spread, default=None):
            pool.take(game)
            yield [seekers[each] for each in sorted(game)]


class _Pool:
    """The seekers still free, by their places in the order of arrival."""

    def __init__(self, formula: Formula, seekers: list[Seeker]) -> None:
        self.formula, self.seekers, self.taken = formula, seekers, set[int]()
        self.lines = {size: (Line(seekers, 1, size), Line(seekers, -1, size)) for size in (1, 2)}

    def fill(self, chooser: int, couples: int, singles: int) -> list[int] | None:
        """A game of so many couples and singles, with the chooser first."""
        own, game = self.seekers[chooser], [chooser]
        wanted = {2: couples, 1: singles}
        if any(len(self.lines[size][0].free) < count for size, count in wanted.items()):
            return None
        wanted[len(own.players)] -= 1
        for size, count in wanted.items():
            nearest = merge(*(line.within_reach(own) for line in self.lines[size]))
            suitors = (place for _gap, place in nearest if self._suits(place, game))
            for _seat in range(count):
                if (found := next(suitors, None)) is None:
                    return None
                game.append(found)
        return game if min(wanted.values()) >= 0 else None

    def _suits(self, place: int, game: list[int]) -> bool:
        own = self.seekers[place]
        return place not in game and all(
            suits_both(self.formula, own, self.seekers[other]) for other in game
        )

    def spread(self, game: list[int]) -> tuple[float, list[int]]:
        """Of equally close games, the one with the longest waiting comes first."""
        ratings = [self.seekers[place].strength.rating for place in game]
        return max(ratings) - min(ratings), sorted(game)

    def take(self, game: list[int]) -> None:
        self.taken.update(game)
        for place in game:
            for line in self.lines[len(self.seekers[place].players)]:
                line.remove(place)


def even_sides(game: list[Seeker], ratings: dict[int, float], shape: Shape) -> Sides:
    """Teams of which no two could be made more even, without parting friends."""
    if shape.team_size == 1:
        return [[pk] for seeker in game for pk in seeker.players]
    teams: Sides = [[] for _side in range(shape.sides)]
    for seeker in sorted(game, key=lambda each: -len(each.players)):
        min(teams, key=len).extend(seeker.players)
    friends = [seeker.players for seeker in game if seeker.friend_id]

    def improve(one: list[int], other: list[int]) -> bool:
        gap = abs(sum(ratings[pk] for pk in one) - sum(ratings[pk] for pk in other)) / len(one)
        splits = even_splits({pk: ratings[pk] for pk in one + other})
        best = next(s for s in splits if all((a in s.one) == (b in s.one) for a, b in friends))
        if is_better := best.gap < gap - NOTICEABLE:
            one[:], other[:] = sorted(best.one), sorted(best.other)
        return is_better

    is_settled = False
    while not is_settled:
        changed = sum(improve(*two) for two in combinations(teams, 2))
        is_settled = not changed or shape.sides == 2
    return teams
