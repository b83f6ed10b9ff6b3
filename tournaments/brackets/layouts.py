"""The shape of a bracket: its rounds, and where the two players of each match come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple


class Part(StrEnum):
    MAIN = "main"
    THIRD_PLACE = "third_place"
    UPPER = "upper"
    LOWER = "lower"
    GRAND_FINAL = "grand_final"
    RESET = "reset"  # The grand final's second match.


class Feed(NamedTuple):
    """The winner or the loser of an earlier match."""

    round: int
    position: int
    is_loser: bool = False


Source = int | Feed  # A number is a seed.


@dataclass(frozen=True)
class RoundPlan:
    number: int  # From 1, in an order in which the rounds can be played.
    part: Part
    to_go: int  # How many rounds of its part follow it.
    depth: int  # How far those who go out here have come. Equal depths share a place.
    matches: Sequence[tuple[Source, Source]]

    @property
    def key(self) -> str:
        """What stays the same when the bracket grows: a final is a final at any size."""
        return f"{self.part}_{self.to_go}"

    @property
    def winners(self) -> list[Source]:
        return [Feed(self.number, position) for position in range(len(self.matches))]

    @property
    def losers(self) -> list[Source]:
        return [Feed(self.number, position, True) for position in range(len(self.matches))]


class Layout(list[RoundPlan]):
    def add(self, part: Part, to_go: int, depth: int, sources: Sequence[Source]) -> RoundPlan:
        """A round in which each two neighbours of `sources` meet."""
        matches = list(zip(sources[::2], sources[1::2], strict=True))
        self.append(RoundPlan(len(self) + 1, part, to_go, depth, matches))
        return self[-1]


def rounds_for(last_seed: int) -> int:
    """How many wins take an unbeaten player through a field of that size."""
    return max(last_seed - 1, 1).bit_length()


def seed_order(rounds: int) -> list[int]:
    """From top to bottom: 1, 8, 4, 5, 2, 7, 3, 6. Missing seeds are byes for the best."""
    order = [1]
    for _ in range(rounds):
        order = [each for seed in order for each in (seed, 2 * len(order) + 1 - seed)]
    return order


@cache
def single_elimination(rounds: int, third_place: bool) -> Layout:
    layout = Layout()
    field: Sequence[Source] = seed_order(rounds)
    for number in range(1, rounds + 1):
        field = layout.add(Part.MAIN, rounds - number, number, field).winners
    if third_place and rounds > 1:
        layout.add(Part.THIRD_PLACE, 0, rounds - 1, layout[-2].losers)
    return layout


@cache
def double_elimination(rounds: int) -> Layout:
    """The lower bracket takes turns: its players meet each other, then the upper's next losers."""
    layout, last = Layout(), 2 * rounds - 2
    upper = layout.add(Part.UPPER, rounds - 1, 1, seed_order(rounds))
    survivors, crossings = upper.losers, [0]
    for depth in range(2, last + 1, 2):
        survivors = layout.add(Part.LOWER, last - depth + 1, depth - 1, survivors).winners
        upper = layout.add(Part.UPPER, upper.to_go - 1, depth, upper.winners)
        crossings = [each // 2 for each in crossings]
        crossings.append(_crossing(len(survivors), crossings))
        dropped = upper.losers
        field = [
            source
            for position, survivor in enumerate(survivors)
            for source in (dropped[position ^ crossings[-1]], survivor)
        ]
        survivors = layout.add(Part.LOWER, last - depth, depth, field).winners
    final = layout.add(Part.GRAND_FINAL, 0, last + 1, [*upper.winners, *survivors])
    layout.add(Part.RESET, 0, last + 2, [*final.losers, *final.winners])
    return layout


def _crossing(matches: int, earlier: list[int]) -> int:
    """What to XOR losers' positions with, to drop them furthest from those whom they beat.

    Those fell from the same part of the upper bracket, by the `earlier` crossings. Where some
    cannot be avoided, the latest to fall count most, being the likeliest to be there still.
    """

    def distances(crossing: int) -> tuple[int, list[int]]:
        rounds_apart = [(crossing ^ other).bit_length() for other in reversed(earlier)]
        return min(rounds_apart), rounds_apart

    return max(reversed(range(matches)), key=distances)
