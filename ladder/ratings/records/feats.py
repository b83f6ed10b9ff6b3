"""The games that broke a ladder's records: for the rating, the winning run and the upset."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Flags, Floats, Ints, Packed, bounds_of
from core.bulk import fetch_rows
from ladder.kinds.columns import Result
from ladder.replay import storage
from ladder.scopes import Scope

LEAST_UPSET = 1e-6  # The means of equal teams can differ in their last digits.


class Feat(NamedTuple):
    value: float
    at: int
    game: int
    players: list[int]
    opponents: list[int]


class RatedSeats:
    """A ladder's rated seats from `cut` on, by player and then in rating order."""

    def __init__(self, scope: Scope, cut: int) -> None:
        self.scope, self.cut = scope, cut
        active = storage.standings_of(scope).filter(played_at__gte=cut).values_list("player")
        self.histories = histories = storage.load_histories(
            scope, [pk for (pk,) in fetch_rows(active)], cut
        )
        self._entries, rated = histories.entries, histories.entries["rated"]
        self._owners = histories.owners()
        self._chosen = np.flatnonzero(rated & (self._entries["at"] >= cut))
        owners, so_far = self._owners[self._chosen], bounds_of(rated)
        earlier = histories.opening["games"] - so_far[histories.bounds[:-1]]
        # How many rated games a seat's player was beyond being established, before this one.
        established = int(scope.ladder.settings["established_games"])
        self.games_past_provisional: Ints = earlier[owners] + so_far[self._chosen] - established
        self.player: Ints = histories.players[owners]
        self.rating: Floats = self._entries["rating"][self._chosen]
        # The times at which games were played, and each seat's position among those.
        self.times, self.tick = np.unique(self._column("at"), return_inverse=True)

    def _column(self, name: str) -> Ints:
        return self._entries[name][self._chosen]

    @cached_property
    def is_established(self) -> Flags:
        """After the game."""
        return self.games_past_provisional >= -1

    def highest_ratings(self, best: float) -> list[Feat]:
        return self._own_feats(np.where(self.is_established, self.rating, -np.inf), best)

    def longest_runs(self, best: float) -> list[Feat]:
        """A draw or a loss ends a run. An unrated game, or one as the maniac, is passed over."""
        histories, (won, failed) = self.histories, _wins_and_failures(self._entries)
        wins, positions = bounds_of(won), np.arange(len(won))
        first = histories.bounds[self._owners]
        start = np.maximum.accumulate(np.where(failed, positions + 1, first))
        runs = (wins[1:] - wins[start]) * won
        # Only part of each history is loaded, and a run may have begun before it.
        reaches_back = won & (start == first) & (self._entries["at"] >= self.cut)
        reaches_back &= histories.opening["played"][self._owners] > 0
        owners, which = np.unique(self._owners[reaches_back], return_inverse=True)
        runs[reaches_back] += self._runs_at_opening(owners)[which]
        return self._own_feats(runs[self._chosen].astype(np.float64), max(best, 1))

    def _runs_at_opening(self, owners: Ints) -> Ints:
        whole = storage.load_histories(self.scope, self.histories.players[owners], until=self.cut)
        (won, failed), starts = _wins_and_failures(whole.entries), whole.bounds[:-1]
        wins, ends = bounds_of(won), starts + self.histories.opening["played"][owners]
        stops = np.r_[0, np.flatnonzero(failed) + 1]
        latest = stops[np.searchsorted(stops, ends, "right") - 1]
        runs: Ints = wins[ends] - wins[np.maximum(latest, starts)]
        return runs

    def biggest_upsets(self, best: float) -> list[Feat]:
        """By the gap in rating before the game. A team has the mean of its players'."""
        games, results, sides = map(self._column, ("game", "result", "side"))
        keys = games.astype(np.int64) << 8 | sides
        seats = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[seats], prepend=-1))
        sizes, leaders = np.diff(starts, append=len(seats)), seats[starts]
        before = self.histories.ratings_before()[self._chosen]
        strength = np.add.reduceat(before[seats], starts) / sizes
        counts = np.minimum.reduceat(self.games_past_provisional[seats], starts) >= 0
        won, lost = (counts & (results[leaders] == each) for each in (Result.WIN, Result.LOSS))

        first_sides = np.flatnonzero(np.diff(games[leaders], prepend=-1))
        beaten = np.where(lost, strength, -np.inf)
        strongest = np.maximum.reduceat(beaten, first_sides)
        game_sizes = np.diff(first_sides, append=len(starts))
        gaps = np.where(won, np.repeat(strongest, game_sizes) - strength, -np.inf)

        def members(side: int) -> list[int]:
            return list(self.player[seats[starts[side] :][: sizes[side]]].tolist())

        feats = []
        for side in self._record_breakers(gaps, leaders, max(best, LEAST_UPSET)):
            game, seat = np.searchsorted(first_sides, side, "right") - 1, leaders[side]
            loser = first_sides[game] + beaten[first_sides[game] :][: game_sizes[game]].argmax()
            feats.append(Feat(float(gaps[side]), *self._game(seat), members(side), members(loser)))
        return feats

    def _own_feats(self, values: Floats, best: float) -> list[Feat]:
        return [
            Feat(float(values[seat]), *self._game(seat), [int(self.player[seat])], [])
            for seat in self._record_breakers(values, np.arange(len(values)), best)
        ]

    def _game(self, seat: int) -> tuple[int, int]:
        entry = self._entries[self._chosen[seat]]
        return int(entry["at"]), int(entry["game"])

    def _record_breakers(self, values: Floats, seats: Ints, best: float) -> list[int]:
        """The positions of the values that were above all earlier ones, oldest first.

        Of equals at one time, the first seat's is taken, so the order of entry does not matter.
        """
        ticks, highest = self.tick[seats], np.full(len(self.times), -np.inf)
        np.maximum.at(highest, ticks, values)
        standing = np.maximum.accumulate(np.r_[best, highest])
        found = np.flatnonzero((values > standing[ticks]) & (values == highest[ticks]))
        found = found[np.argsort(seats[found])]
        return list(found[np.unique(ticks[found], return_index=True)[1]].tolist())


def _wins_and_failures(entries: Packed) -> tuple[Flags, Flags]:
    results = np.where(entries["rated"], entries["result"], Result.NONE)
    return results == Result.WIN, (results == Result.DRAW) | (results == Result.LOSS)
