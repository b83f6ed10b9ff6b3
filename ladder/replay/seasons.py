"""Season ratings, from the games and the lifetime histories that a replay has at hand.

A game is in at most one season. So each player's stint in each season can be rated as a player of
its own, and one more pass over the games rates every season.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from core.arrays import DAY, FOREVER, NEVER, Floats, Ints, Packed, bounds_of, from_micros, to_micros
from core.prepared import prepared
from ladder.formulas.base import Ratings, Start
from ladder.kinds.columns import GameColumns, Result
from ladder.kinds.points import points_in
from ladder.models import Ladder, Season
from ladder.replay.filing import packed_in_order, seats_by_player
from ladder.replay.histories import FORM_GAMES, SEASONAL, Histories, newcomers, opaque
from players.models import Club

# One player's line in one season's table. Only those with a rated game in it have one.
LINE = np.dtype(
    [
        ("season", "<i4"),
        ("player", "<i4"),
        ("rating", "<f8"),
        ("deviation", "<f8"),
        ("volatility", "<f8"),
        ("peak", "<f8"),
        ("carried", "<f8"),  # The rating that they began it with.
        ("score", "<f8"),  # Whatever ranks the season.
        ("rated_at", "<i8"),
        ("played", "<i4"),
        ("games", "<i4"),
        ("wins", "<i4"),
        ("draws", "<i4"),
        ("losses", "<i4"),
        ("form", "i1", FORM_GAMES),
    ]
)
SCORE_DECIMALS = 8  # Sums tie whatever order they were added in.


@prepared
def _seasons_lasting_until(ladder_id: int, day: date) -> QuerySet[Season]:
    return Season.objects.filter(ladder=ladder_id, last_day__gte=day)


@dataclass
class SeasonCalendar:
    """The seasons that a replay reaches."""

    seasons: list[Season]
    edges: Ints  # Each one's start and end in turn.

    @classmethod
    def after(cls, ladder: Ladder, cut: int) -> "SeasonCalendar":
        # No zone is a whole day from UTC.
        day = from_micros(cut - DAY).date() if cut > NEVER else date.min
        listed = _seasons_lasting_until.all(ladder.pk, day)
        for season in listed:
            season.ladder = ladder
        with timezone.override(Club.current().zone):
            times = [to_micros(at) for s in listed for at in (s.starts_at, s.ends_at)]
        edges = np.array(times, np.int64)
        ended = int(np.count_nonzero(edges[1::2] <= cut))
        return cls(listed[ended:], edges[2 * ended :])

    @property
    def starts_at(self) -> int:
        return int(self.edges.min(initial=FOREVER))

    @property
    def ends(self) -> dict[int, int]:
        return dict(zip((s.pk for s in self.seasons), self.edges[1::2].tolist(), strict=True))

    @property
    def counts_points(self) -> list[int]:
        """The ids of those that points rank."""
        return [s.pk for s in self.seasons if s.ranked_by == Season.RankedBy.POINTS]

    def ids_at(self, times: Ints) -> Ints:
        """0 between seasons."""
        between_edges = np.zeros(len(self.edges) + 1, np.int32)
        between_edges[1::2] = [season.pk for season in self.seasons]
        return between_edges[np.searchsorted(self.edges, times, "right")]


@dataclass
class Stints:
    """Histories cut into runs, each of one player's games in one season or between seasons."""

    ladder: Ladder
    histories: Histories
    ids: Ints  # For each entry, its season's, or 0.
    seasons: Sequence[Season]  # Those that matter. Stints in others count as between seasons.

    @cached_property
    def bounds(self) -> Ints:
        opens = np.zeros(len(self.ids) + 1, bool)
        opens[1:-1] = self.ids[1:] != self.ids[:-1]
        opens[self.histories.bounds] = True
        return np.flatnonzero(opens)

    @cached_property
    def who(self) -> Ints:
        counts = np.diff(np.searchsorted(self.bounds, self.histories.bounds))
        return np.repeat(np.arange(len(counts)), counts)

    @cached_property
    def season(self) -> Ints:
        return self.ids[self.bounds[:-1]]

    def _per_stint(self, values: Sequence[float]) -> Floats:
        """From a value for each season to one for each stint. It is 0 between seasons."""
        ids = [season.pk for season in self.seasons]
        by_id = np.zeros(max([self.season.max(initial=0), *ids]) + 1)
        by_id[ids] = values
        return by_id[self.season]

    @cached_property
    def lifetime(self) -> Ratings:
        """Just before each stint."""
        before = Ratings(*(self.histories.opening[name][self.who] for name in Ratings._fields))
        last = self.histories.last_rated(self.histories.bounds[self.who], self.bounds[:-1])
        return _after_entries(before, last, self.histories.entries, self.histories.entries["at"])

    @cached_property
    def carried(self) -> Ratings:
        """What each stint starts from. Written so, a carry of 0 or 1 is exact."""
        if not self.ladder.formula.has_season_ratings:
            return self.lifetime
        carry, (*values, rated_at) = self._per_stint([s.carry for s in self.seasons]), self.lifetime
        pairs = zip(self.ladder.formula.start, values, strict=True)
        return Ratings._make(
            [*((1 - carry) * start + carry * own for start, own in pairs), rated_at]
        )

    def lines(self, seasonal: Packed) -> Packed:
        """In order of player."""
        entries, rated = self.histories.entries, self.histories.rated
        edges = np.searchsorted(rated, self.bounds)
        listed = np.flatnonzero(
            (self._per_stint([1] * len(self.seasons)) > 0) & (np.diff(edges) > 0)
        )
        lines = np.empty(len(listed), LINE)
        if not len(listed):
            return lines
        first, end = edges[listed], edges[listed + 1]
        last, results = rated[end - 1], entries["result"][rated].view(np.int8)
        for name in ("season", *Start._fields):
            lines[name] = seasonal[name][last]
        lines["player"] = self.histories.players[self.who[listed]]
        lines["carried"], lines["rated_at"] = self.carried.rating[listed], entries["at"][last]
        lines["played"], lines["games"] = np.diff(self.bounds)[listed], end - first
        for name, result in {
            "wins": Result.WIN,
            "draws": Result.DRAW,
            "losses": Result.LOSS,
        }.items():
            so_far = bounds_of(results == int(result))
            lines[name] = so_far[end] - so_far[first]
        for back in range(1, FORM_GAMES + 1):
            latest = results.take(end - back, mode="clip")
            lines["form"][:, -back] = np.where(end - back < first, -1, latest)
        ratings = np.where(entries["rated"], seasonal["rating"], -np.inf)
        lines["peak"] = np.maximum.reduceat(ratings, self.bounds[:-1])[listed]
        lines["score"] = self._scores(seasonal, listed, last)
        return lines

    def _scores(self, seasonal: Packed, listed: Ints, last: Ints) -> Floats:
        """What ranks these stints, whose last rated entries are `last`."""
        entries, scores = self.histories.entries, seasonal["rating"][last]
        for rule in {season.ranked_by for season in self.seasons} - {Season.RankedBy.RATING}:
            applies = (
                self._per_stint([season.ranked_by == rule for season in self.seasons])[listed] > 0
            )
            if rule == Season.RankedBy.GAIN:
                totals = entries["rating"][last] - self.lifetime.rating[listed]
            else:
                points = seasonal["points"] * entries["rated"]
                totals = np.add.reduceat(points, self.bounds[:-1])[listed]
            scores[applies] = totals[applies].round(SCORE_DECIMALS)
        return scores


def _after_entries(ratings: Ratings, last: Ints, values: Packed, times: Ints) -> Ratings:
    """`ratings`, but with the values after the entry `last` wherever that is not −1."""
    columns: list[NDArray[Any]] = [*(values[name] for name in Start._fields), times]
    pairs = zip(columns, ratings, strict=True)
    return Ratings._make(np.where(last < 0, own, column[last]) for column, own in pairs)


def rate_seasons(
    ladder: Ladder,
    calendar: SeasonCalendar,
    games: GameColumns,
    histories: Histories,
    kept: Packed,
    cut: int,
    compiled: bool | None,
) -> tuple[Packed, Packed]:
    """The season values of every entry, and the players' lines in these seasons.

    `histories` end with `games`, which are those from `cut` on. Earlier entries have `kept`.
    """
    order, is_new = seats_by_player(games), histories.entries["at"] >= cut
    of_game = calendar.ids_at(games.at)
    of_seat, ids = games.per_seat(of_game), np.empty(len(is_new), np.int32)
    ids[~is_new], ids[is_new] = kept["season"], of_seat[order]
    stints = Stints(ladder, histories, ids, calendar.seasons)

    def by_seat(of_entries: NDArray[Any]) -> NDArray[Any]:
        values = np.empty(len(order), of_entries.dtype)
        values[order] = of_entries[is_new]
        return values

    def new_values() -> dict[str, Floats]:
        """A function of its own, so that these long columns are freed once they are packed."""
        if ladder.formula.has_season_ratings:
            numbers = np.arange(len(stints.who), dtype=np.int32)
            player = by_seat(np.repeat(numbers, np.diff(stints.bounds)))
            within = replace(
                games,
                of_games=games.of_games | {"k": games.k * (of_game > 0)},
                of_seats=games.of_seats | {"player": player},
            )
            rated = ladder.formula.rate(
                within, _ratings_at_cut(stints, kept, is_new), compiled=compiled
            )
            values = {name: getattr(rated, name) for name in Start._fields}
        else:
            values = {name: by_seat(histories.entries[name]) for name in Start._fields}
        for column in values.values():
            column[of_seat == 0] = 0
        return values | {"points": _points(ladder, calendar, games, of_seat)}

    seasonal = packed_in_order(order, SEASONAL, season=of_seat, **new_values())
    if len(kept):
        new, seasonal = seasonal, np.empty(len(is_new), SEASONAL)
        opaque(seasonal)[~is_new], opaque(seasonal)[is_new] = opaque(kept), opaque(new)
    return seasonal, stints.lines(seasonal)


def _points(ladder: Ladder, calendar: SeasonCalendar, games: GameColumns, seasons: Ints) -> Floats:
    """For each seat, given its season. Elsewhere they are not worth working out."""
    if not calendar.counts_points:
        return np.broadcast_to(0.0, len(seasons))
    worth = points_in(games, ladder.kind)[0] + games.of_seats.get("bonus", 0)
    return np.where(np.isin(seasons, calendar.counts_points), worth, 0)


def _ratings_at_cut(stints: Stints, kept: Packed, is_new: NDArray[np.bool_]) -> Ratings:
    """Where each stint stands after the entries that are kept."""
    if not len(kept):
        return stints.carried.copy()
    histories, starts = stints.histories, stints.bounds[:-1]
    kept_before = bounds_of(~is_new)
    last = histories.last_rated(starts, starts + np.diff(kept_before[stints.bounds]))
    among_kept = np.where(last < 0, -1, kept_before[last])
    return _after_entries(stints.carried, among_kept, kept, histories.entries["at"][~is_new])


def lines_in(season: Season, histories: Histories) -> Packed:
    """From histories that cover it, as far as they go."""
    stints = Stints(season.ladder, histories, histories.seasonal["season"], [season])
    return stints.lines(histories.seasonal)


def histories_in(season: Season, lifetime: Histories) -> Histories:
    """The season's own, from lifetime histories that cover it."""
    stints = Stints(season.ladder, lifetime, lifetime.seasonal["season"], [season])
    own = stints.season == season.pk
    opening = newcomers(len(lifetime.players), season.ladder.formula.start)
    for name, carried in zip(Ratings._fields, stints.carried, strict=True):
        opening[name][stints.who[own]] = carried[own]
    opening["trend"] = opening["rating"][:, None]
    histories = replace(lifetime.keeping(stints.ids == season.pk), opening=opening)
    for name in Start._fields:
        histories.entries[name] = histories.seasonal[name]
    return histories
