"""Many players' games as packed arrays, and each player's record at any point among them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import FOREVER, NEVER, Flags, Ints, Packed, bounds_of
from ladder.formulas.base import Ratings, Start
from ladder.kinds.columns import Result

FORM_GAMES = 5
TREND_GAMES = 16

# One game of one player's, rated or not.
ENTRY = np.dtype(
    [
        ("at", "<i8"),
        ("rating", "<f8"),  # After the game, as are the next two.
        ("deviation", "<f8"),
        ("volatility", "<f8"),
        ("game", "<i4"),
        ("tournament", "<i4"),  # 0 outside tournaments.
        ("part", "<i4"),  # The role, race or place, and the pick.
        ("side", "u1"),  # 0 if the player opposed nobody, as a maniac or in a forfeit.
        ("opponents", "u1"),  # How many meetings belong to this entry.
        ("result", "u1"),
        ("rated", "?"),
    ]
)
# What the season of an entry's game adds to it. Outside seasons it is all zeros.
SEASONAL = np.dtype(
    [
        ("season", "<i4"),
        ("rating", "<f8"),  # The season's, after the game, as are the next two.
        ("deviation", "<f8"),
        ("volatility", "<f8"),
        ("points", "<f8"),  # If those rank the season.
    ]
)
# One opponent in one game: their player id times 4, plus the `Result` against them.
MEETING = np.dtype("<u4")
# Everything about a player that follows from their games up to some point.
RECORD = np.dtype(
    [
        ("rating", "<f8"),
        ("deviation", "<f8"),
        ("volatility", "<f8"),
        ("peak", "<f8"),
        ("rated_at", "<i8"),
        ("played", "<i4"),  # Rated or not.
        ("games", "<i4"),  # Rated, with those that a starting rating brought along.
        ("wins", "<i4"),
        ("draws", "<i4"),
        ("losses", "<i4"),
        ("seeded", "?"),  # Whether the player has a starting rating.
        ("form", "i1", FORM_GAMES),  # Oldest first, padded with −1.
        ("trend", "<f4", TREND_GAMES),  # Oldest first, padded with the starting rating.
    ]
)


def newcomers(count: int, start: Start) -> Packed:
    records = np.zeros(count, RECORD)
    records["rating"], records["deviation"], records["volatility"] = start
    records["peak"], records["rated_at"] = -np.inf, NEVER
    records["form"], records["trend"] = -1, start.rating
    return records


def is_listed(records: Packed) -> Flags:
    """A leaderboard lists those who have a rated game or a starting rating."""
    return np.logical_or(records["rated_at"] != NEVER, records["seeded"])


def opponents_in(meetings: Ints) -> Ints:
    return meetings >> 2


def results_in(meetings: Ints) -> Ints:
    return meetings & 3


def opaque(array: NDArray[Any]) -> Packed:
    """The same memory without its fields, which NumPy then copies whole and much faster."""
    return array.view(f"V{array.itemsize}")


def ratings_of(records: Packed) -> Ratings:
    return Ratings(*(records[name].copy() for name in Ratings._fields))


@dataclass
class Histories:
    """For each player, an opening record and then a run of entries in rating order.

    A "stop" is a position in `entries`, and stands for the moment just before that entry.
    """

    players: Ints  # Ids, rising.
    opening: Packed
    bounds: Ints  # Player p has the entries from bounds[p] up to bounds[p + 1].
    entries: Packed
    meetings: Ints  # In the order of their entries.
    # One for each entry, or none where seasons were not asked for.
    seasonal: Packed = field(default_factory=lambda: np.empty(0, SEASONAL))

    @classmethod
    def blank(cls, players: Ints, opening: Packed) -> "Histories":
        bounds = np.zeros(len(players) + 1, np.int64)
        return cls(players, opening, bounds, np.empty(0, ENTRY), np.empty(0, MEETING))

    def owners(self) -> Ints:
        """For each entry, its player's position in `players`."""
        return np.repeat(np.arange(len(self.players)), np.diff(self.bounds))

    def owners_of(self, entries: Ints) -> Ints:
        """The same, for only the entries at these positions."""
        return np.searchsorted(self.bounds, entries, "right") - 1

    def records_around(self, entries: Ints) -> tuple[Packed, Packed]:
        """Their players' records just before the entries at these positions, and just after."""
        records = self.records(np.r_[entries, entries + 1], np.tile(self.owners_of(entries), 2))
        return records[: len(entries)], records[len(entries) :]

    def ratings_before(self) -> NDArray[np.float64]:
        """For each entry, the rating that its player had before it."""
        before, starts = np.empty(len(self.entries)), self.bounds[:-1]
        before[1:] = self.entries["rating"][:-1]
        has_entries = starts < self.bounds[1:]
        before[starts[has_entries]] = self.opening["rating"][has_entries]
        return before

    @cached_property
    def meeting_bounds(self) -> Ints:
        return bounds_of(self.entries["opponents"])

    def stops_after(self, moment: int) -> Ints:
        """For each player, the stop after their last game at or before `moment`."""
        return self.bounds[:-1] + self._count(self.entries["at"] <= moment)

    def times_around(self, stops: Ints) -> tuple[Ints, Ints]:
        """When each player's games just before and just after their stop were played."""
        times = np.append(self.entries["at"], 0)
        return (
            np.where(stops > self.bounds[:-1], times[stops - 1], NEVER),
            np.where(stops < self.bounds[1:], times[stops], FOREVER),
        )

    @cached_property
    def closing(self) -> Packed:
        return self.records(self.bounds[1:])

    def records(self, stops: Ints, who: Ints | None = None) -> Packed:
        """The record at each stop. `who` says whose it is, unless there is one for each player."""
        who = np.arange(len(self.players)) if who is None else who
        starts, records = self.bounds[who], self.opening.take(who)
        records["played"] += stops - starts
        if not len(self.rated):
            return records

        first, end = np.searchsorted(self.rated, starts), np.searchsorted(self.rated, stops)
        records["games"] += end - first
        for name, places in self._rated_by_result.items():
            records[name] += np.searchsorted(places, end) - np.searchsorted(places, first)
        records["form"] = self._latest("result", records["form"], first, end)
        records["trend"] = self._latest("rating", records["trend"], first, end)

        moved = end > first
        latest = self.entries.take(self.rated[end[moved] - 1])
        for name in ("rating", "deviation", "volatility"):
            records[name][moved] = latest[name]
        records["rated_at"][moved] = latest["at"]
        records["peak"][moved] = np.maximum(records["peak"][moved], self._peaks[end[moved] - 1])
        return records

    def ratings_at(self, moment: int) -> Ratings:
        return ratings_of(self.records(self.stops_after(moment)))

    def keeping(self, kept: Flags) -> "Histories":
        """These histories without the entries that `kept` leaves out, usually their latest."""
        meetings = self.meetings[np.repeat(kept, self.entries["opponents"])]
        bounds = bounds_of(self._count(kept))
        entries, seasonal = self.entries.compress(kept), self.seasonal
        seasonal = seasonal.compress(kept) if len(seasonal) else seasonal
        return Histories(self.players, self.opening, bounds, entries, meetings, seasonal)

    def followed_by(self, later: "Histories") -> "Histories":
        """Each player's entries here, and then theirs in `later`."""
        entries = _interleave(self.entries, self.bounds, later.entries, later.bounds)
        meetings = _interleave(
            self.meetings,
            self.meeting_bounds[self.bounds],
            later.meetings,
            later.meeting_bounds[later.bounds],
        )
        return Histories(self.players, self.opening, self.bounds + later.bounds, entries, meetings)

    def _count(self, flags: Flags) -> Ints:
        return np.diff(np.searchsorted(np.flatnonzero(flags), self.bounds))

    def last_rated(self, starts: Ints, stops: Ints) -> Ints:
        """The last rated entry between each pair of stops, or −1."""
        last = np.append(-1, self.rated)[np.searchsorted(self.rated, stops)]
        return np.where(last >= starts, last, -1)

    @cached_property
    def rated(self) -> Ints:
        return np.flatnonzero(self.entries["rated"])

    @cached_property
    def _rated_by_result(self) -> dict[str, Ints]:
        results = self.entries["result"][self.rated]
        counted = {"wins": Result.WIN, "draws": Result.DRAW, "losses": Result.LOSS}
        return {name: np.flatnonzero(results == int(result)) for name, result in counted.items()}

    @cached_property
    def _peaks(self) -> NDArray[np.float64]:
        # Complex numbers compare by their real part first, so this restarts with each player.
        keyed = np.empty(len(self.rated), np.complex128)
        counts = np.diff(np.searchsorted(self.rated, self.bounds))
        keyed.real = np.repeat(np.arange(len(self.players)), counts)
        keyed.imag = self.entries["rating"][self.rated]
        return np.maximum.accumulate(keyed, out=keyed).imag

    def _latest(self, name: str, earlier: NDArray[Any], first: Ints, end: Ints) -> NDArray[Any]:
        """Slides the windows in `earlier` on, over the rated entries from `first` up to `end`."""
        width = earlier.shape[1]
        wanted = end[:, None] + np.arange(-width, 0)
        missing = wanted - first[:, None]
        carried = np.take_along_axis(earlier, np.minimum(width + missing, width - 1), axis=1)
        return np.where(missing < 0, carried, self.entries[name][self.rated[wanted.clip(0)]])


def _interleave(
    one: NDArray[Any], one_bounds: Ints, other: NDArray[Any], other_bounds: Ints
) -> NDArray[Any]:
    if not len(one):
        return other
    lengths = np.column_stack([np.diff(one_bounds), np.diff(other_bounds)]).ravel()
    from_one = np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
    merged = np.empty(len(from_one), one.dtype)
    opaque(merged)[from_one], opaque(merged)[~from_one] = opaque(one), opaque(other)
    return merged
