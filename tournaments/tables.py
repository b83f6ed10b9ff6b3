"""A tournament's table, worked out from its games, byes and entries each time it is asked for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.locks import snapshot
from core.words import figure, signed
from ladder.kinds.columns import Result
from players.models import Player
from tournaments.models import Tournament
from tournaments.results import results_of
from tournaments.teams import Team, captains_in
from tournaments.teams.results import by_team
from tournaments.tiebreaks import TieBreak, tie_breaks_for

TIE_BREAK_DECIMALS = 6  # Sums of fractional scores tie whatever order they were added in.
LAST = 1e300  # Stands for an unknown tie-break. Infinities would not tie with each other.


@dataclass(frozen=True)
class TableRow:
    place: int  # Shared by those whom no tie-break separates: 1, 2, 2, 4.
    player: Player  # Or a fixed team's captain.
    team: Team | None
    points: float  # With the bonus.
    bonus: float
    tie_breaks: dict[TieBreak, float | None]
    played: int  # With forfeits and without byes, as are the next three.
    won: int
    drawn: int
    lost: int
    byes: int
    is_withdrawn: bool
    # Before the first game, after the last, and what this tournament's games changed. None
    # without a game, and while ratings are pending.
    rating_before: float | None
    rating_after: float | None
    rating_change: float | None
    shown_change: str  # The sum of the changes as each game shows them.

    @property
    def entrant(self) -> Team | Player:
        return self.team or self.player

    @property
    def players(self) -> Sequence[Player]:
        return self.team.members if self.team else [self.player]

    @property
    def shown_bonus(self) -> str:
        return figure(self.bonus, "+g") if self.bonus else ""

    @property
    def shown_tie_breaks(self) -> list[str]:
        return [tie_break.show(value) for tie_break, value in self.tie_breaks.items()]


class Table:
    """Rows in order of place. Slices work, so Django's paginator takes it."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self.ladder = tournament, tournament.ladder
        with snapshot():
            results, self.captains = results_of(tournament), captains_in(tournament)
            entries = dict(tournament.entries.values_list("player", "is_withdrawn"))
            given = list(tournament.byes.values_list("round", "player", "points"))
            self.bracket = tournament.rules.bracket(tournament)
        if tournament.team_size:
            entries = {pk: gone for pk, gone in entries.items() if self.captains.get(pk) == pk}
            results, self.captains = by_team(results, self.captains)
        self.results, self.entered = results, list(entries)
        self.counted_byes = {
            (round, player): tournament.rules.bye_worth(points)
            for round, player, points in given
            if results.counts_bye(round, player)
        }
        byes = [(player, points) for (_round, player), points in self.counted_byes.items()]
        bye_players = np.array([player for player, _points in byes], np.int64)
        self.withdrawn = {player for player, is_withdrawn in entries.items() if is_withdrawn}
        self.player_ids = np.unique(np.r_[results.player, bye_players, np.fromiter(entries, int)])
        self._owners = np.searchsorted(self.player_ids, results.player)

        bye_owners, size = np.searchsorted(self.player_ids, bye_players), len(self.player_ids)
        self._byes = np.bincount(bye_owners, minlength=size)
        bye_points = np.bincount(bye_owners, [points for _player, points in byes], size)
        self._bonuses = self._total(results.bonus).round(TIE_BREAK_DECIMALS)
        points = self._total(results.points) + bye_points + self._bonuses
        self.points = points.round(TIE_BREAK_DECIMALS)
        kind = self.ladder.kind
        places = self.bracket.places if self.bracket else tournament.rules.places(results)
        self.tie_breaks = (
            [] if self.bracket or places else tie_breaks_for(tournament, kind, results)
        )
        self._values = {tie_break: self._values_of(tie_break) for tie_break in self.tie_breaks}
        keys = [values if rule.fewest_wins else -values for rule, values in self._values.items()]
        self._order, self._places = _ranked(np.nan_to_num([-self.points, *keys], nan=LAST))
        if self.bracket or places:
            unseeded = len(self.bracket.seeds if self.bracket else places) + 1
            self._places = np.array([places.get(pk, unseeded) for pk in self.player_ids.tolist()])
            self._order = np.lexsort([-self.points, self._places])

    @cached_property
    def has_bonuses(self) -> bool:
        return bool(self.results.bonus.any())

    @cached_property
    def decimals(self) -> int:
        """How many the points are shown with. Halves need none, because they are written ½."""
        if not (self.has_bonuses or (self.points % 0.5).any()):
            return 0
        return 1 if (self.points.round(1) == self.points).all() else 2

    @property
    def game_count(self) -> int:
        return self.results.game_count

    @property
    def has_started(self) -> bool:
        return self.game_count > 0

    @property
    def is_pending(self) -> bool:
        return bool(np.isnan(self.results.after).any())

    @property
    def leaders(self) -> list[TableRow]:
        return self[: np.count_nonzero(self._places == 1)] if self.has_started else []

    @property
    def ranking(self) -> list[int]:
        """The entrants' ids in order of place."""
        ids: list[int] = self.player_ids[self._order].tolist()
        return ids

    def __len__(self) -> int:
        return len(self.player_ids)

    def __iter__(self) -> Iterator[TableRow]:
        return iter(self[:])

    def __getitem__(self, positions: slice) -> list[TableRow]:
        indexes = self._order[positions]
        players = Player.objects.in_bulk(self.player_ids[indexes].tolist())
        return [self._row(i, players[int(self.player_ids[i])]) for i in indexes.tolist()]

    def row_of(self, player: Player) -> TableRow | None:
        """Their own, or their team's."""
        if team := self.teams.get(self.entrant_id(player.pk)):
            player = team.captain
        found = np.flatnonzero(self.player_ids == player.pk)
        return self._row(int(found[0]), player) if len(found) else None

    def entrant_id(self, player_id: int) -> int:
        """The id that stands for this player on boards: a team's captain's, or their own."""
        return self.captains.get(player_id, player_id)

    @cached_property
    def teams(self) -> dict[int, Team]:
        """By captain's id, with those that have played without being entered."""
        entered = self.tournament.teams
        others = {pk: captain for pk, captain in self.captains.items() if captain not in entered}
        players, members = Player.objects.in_bulk(others), defaultdict(list)
        for pk, captain in others.items():
            members[captain].append(players[pk])
        return entered | {captain: Team(own) for captain, own in members.items()}

    def points_before(self, number: int) -> dict[int, float]:
        """By player id, the points from the rounds before that one."""
        earlier = self._total(
            (self.results.points + self.results.bonus) * (self.results.round < number)
        )
        points = dict(zip(self.player_ids.tolist(), earlier.tolist(), strict=True))
        for (round, player_id), worth in self.counted_byes.items():
            points[player_id] += worth * (round < number)
        return points

    def _total(self, per_seat: Floats) -> Floats:
        return np.bincount(self._owners, per_seat, len(self.player_ids)).astype(np.float64)

    def _values_of(self, tie_break: TieBreak) -> Floats:
        worth = tie_break.worth(self.results, self.points[self._owners])
        values, games = self._total(np.nan_to_num(worth)), self._total(1.0 - np.isnan(worth))
        if tie_break.is_mean:
            values /= games.clip(1)
        if tie_break.needs_a_game:
            values[games == 0] = np.nan
        return values.round(TIE_BREAK_DECIMALS)

    @cached_property
    def _seats(self) -> list[Ints]:
        """Each player's seats, in rating order."""
        ends = np.bincount(self._owners, minlength=len(self)).cumsum()
        return np.split(np.argsort(self._owners, kind="stable"), ends[:-1])

    def _row(self, index: int, player: Player) -> TableRow:
        seats, decimals = self._seats[index], self.ladder.settings["decimals"]
        counts = np.bincount(self.results.result[seats], minlength=len(Result)).tolist()
        before, after = self.results.before[seats], self.results.after[seats]
        is_rated = len(seats) > 0 and not np.isnan(after[0])
        shown = (after.round(decimals) - before.round(decimals)).sum()
        return TableRow(
            place=int(self._places[index]),
            player=player,
            team=self.teams.get(player.pk),
            points=float(self.points[index]),
            bonus=float(self._bonuses[index]),
            tie_breaks={
                rule: None if np.isnan(values[index]) else float(values[index])
                for rule, values in self._values.items()
            },
            played=len(seats),
            won=counts[Result.WIN],
            drawn=counts[Result.DRAW],
            lost=counts[Result.LOSS],
            byes=int(self._byes[index]),
            is_withdrawn=player.pk in self.withdrawn,
            rating_before=float(before[0]) if is_rated else None,
            rating_after=float(after[-1]) if is_rated else None,
            rating_change=float((after - before).sum()) if is_rated else None,
            shown_change=signed(shown, decimals) if is_rated else "",
        )


def _ranked(keys: Floats) -> tuple[Ints, Ints]:
    """The columns of `keys` in rising order, and the place of each."""
    order = np.lexsort(keys[::-1])
    differs = np.diff(keys[:, order], prepend=np.inf).any(axis=0)
    places = np.empty(len(order), np.int64)
    places[order] = np.maximum.accumulate(differs * np.arange(1, len(order) + 1))
    return order, places
