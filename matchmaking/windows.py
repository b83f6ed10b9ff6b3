"""Who may meet whom, and who meets whom. Values in, values out."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import takewhile
from typing import NamedTuple

from ladder.formulas.base import Formula, Start
from ladder.settings import Settings


class Window(NamedTuple):
    """What one player accepts, after waiting for some time."""

    gap: float  # In rating points, either way.
    least_chance: float  # Of winning, for either player.
    widening: float  # From 0 at first to 1 at the widest.


@dataclass(frozen=True)
class Seeker:
    """A player who waits, or two friends, whose strength is then their joint one."""

    player_id: int
    strength: Start
    window: Window
    friend_id: int | None = None
    avoids: Container[int] = ()  # Those whom they are playing already.

    @property
    def players(self) -> tuple[int, ...]:
        return (self.friend_id, self.player_id) if self.friend_id else (self.player_id,)


def window_after(settings: Settings, seconds: float) -> Window:
    """The limits hold for a while, and then widen linearly."""
    hold, widest = settings["queue_hold_seconds"], settings["queue_widest_seconds"]
    widening = (
        1 if seconds >= widest else 0 if seconds <= hold else (seconds - hold) / (widest - hold)
    )
    first_gap, last_gap = settings["queue_window"], settings["queue_widest_window"]
    return Window(
        gap=first_gap + (last_gap - first_gap) * widening,
        least_chance=settings.get("queue_least_chance", 0) * (1 - widening),
        widening=widening,
    )


def suits_both(formula: Formula, one: Seeker, other: Seeker) -> bool:
    if abs(one.strength.rating - other.strength.rating) > min(one.window.gap, other.window.gap):
        return False
    if other.player_id in one.avoids:
        return False
    least = max(one.window.least_chance, other.window.least_chance)
    return (
        not least or least <= (formula.win_chance(one.strength, other.strength) or 0) <= 1 - least
    )


def pair_off(formula: Formula, seekers: list[Seeker]) -> Iterator[tuple[int, int]]:
    """Player ids in pairs. `seekers` are in order of arrival, which is the order of choosing.

    Each takes the nearest rating that suits both, and of equally near ones the longest waiting.
    """
    upwards, downwards = Line(seekers, 1), Line(seekers, -1)
    taken = set()
    for place, chooser in enumerate(seekers):
        if place in taken:
            continue
        # Whoever finds nobody suits nobody, so later choosers need not look at them.
        upwards.remove(place)
        downwards.remove(place)
        for _gap, found in merge(upwards.within_reach(chooser), downwards.within_reach(chooser)):
            if suits_both(formula, chooser, seekers[found]):
                upwards.remove(found)
                downwards.remove(found)
                taken.add(found)
                yield chooser.player_id, seekers[found].player_id
                break


class Line:
    """The free seekers of one size, by rising or by falling rating, and then by arrival."""

    def __init__(self, seekers: list[Seeker], direction: int, size: int = 1) -> None:
        self.direction = direction
        self.keys = [(direction * s.strength.rating, place) for place, s in enumerate(seekers)]
        self.free = sorted(key for key in self.keys if len(seekers[key[1]].players) == size)

    def remove(self, place: int) -> None:
        del self.free[bisect_left(self.free, self.keys[place])]

    def within_reach(self, chooser: Seeker) -> Iterable[tuple[float, int]]:
        """Gaps with their seekers' places, nearest first."""
        own = self.direction * chooser.strength.rating
        onwards = (self.free[i] for i in range(bisect_left(self.free, (own, 0)), len(self.free)))
        gaps = ((rating - own, place) for rating, place in onwards)
        return takewhile(lambda found: found[0] <= chooser.window.gap, gaps)
