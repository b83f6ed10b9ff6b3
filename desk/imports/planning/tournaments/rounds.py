"""Rounds that go on continue an event, and rounds that start again begin one."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from operator import attrgetter
from typing import Self

from desk.imports.cells.values import FIRST_KNOCKOUT_RANK
from desk.imports.parsing.games import ImportedGame
from ladder.models import BaseTournament, Seat
from tournaments.editions import LONGEST_BREAK

LONGEST_PAUSE = timedelta(days=270)  # Between two rounds. After it comes next year's edition.

ByDay = dict[date, list[ImportedGame]]


class Rounds(defaultdict[int, set[int]]):
    """Who played in each round."""

    @classmethod
    def of(cls, rows: Iterable[ImportedGame]) -> Self:
        rounds, player = cls(set), attrgetter("player_id")
        for row in rows:
            if row.round is not None or row.rank >= FIRST_KNOCKOUT_RANK:
                rounds[row.rank if row.round is None else row.round].update(map(player, row.seats))
        return rounds

    @classmethod
    def stored(cls, tournament: BaseTournament) -> Self:
        rounds, games = cls(set), tournament.games.counted().exclude(round=None)
        for number, player in Seat.objects.filter(game__in=games).values_list(
            "game__round", "player"
        ):
            rounds[number or 0].add(player)
        return rounds

    def go_on_with(self, later: Self, pause: timedelta) -> bool:
        if self and later and min(later) > max(self):
            return pause <= LONGEST_PAUSE
        return pause <= LONGEST_BREAK and not self._start_again(later)

    def _start_again(self, later: Self) -> bool:
        """A postponed game of the first round is no new start: its players have not had it yet."""
        if len(self) < 2 or not later or min(later) > (first := min(self)):
            return False
        if self[first] & later.get(first, set()):
            return True
        crowd = set().union(*later.values())
        return len(later) > 1 and all(crowd.isdisjoint(players) for players in self.values())


def runs_of(by_day: ByDay) -> list[ByDay]:
    """The days of one name, divided among its editions."""
    runs: list[ByDay] = []
    so_far, last = Rounds(set), date.min
    for day in sorted(by_day):
        rounds = Rounds.of(by_day[day]) if len(by_day) > 1 else so_far
        if not (runs and so_far.go_on_with(rounds, day - last)):
            runs.append({})
            so_far = Rounds(set)
        for number, players in rounds.items():
            so_far[number] |= players
        runs[-1][day], last = by_day[day], day
    return runs
