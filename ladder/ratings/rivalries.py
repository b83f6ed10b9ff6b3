"""The lifetime record between two players, read from their histories."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _

from core.arrays import Ints, Packed, from_micros
from core.words import ordinal
from ladder.kinds.columns import Result
from ladder.models import Game, Ladder, Seat
from ladder.ratings.changes import GameLine, game_lines
from ladder.ratings.eligibility import tiers_of
from ladder.ratings.leaderboards import strengths_in
from ladder.ratings.tallies import count_results
from ladder.replay import storage
from ladder.replay.histories import Histories, opponents_in, results_in
from players.lookup import players_by_id
from players.models import Player

MEETINGS_TO_BE_RIVALS = 2
NO_MEETINGS: Ints = np.empty((3, 0), np.int64)


@dataclass
class Score:
    """Seen from one player."""

    opponent: Player
    wins: int
    draws: int
    losses: int

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass
class Meeting(GameLine):
    """Among many sides, how two players fared against each other is not how either game went."""

    result: int  # The player's, against the opponent.
    pair: tuple[Player, Player]  # The player and the opponent.

    @property
    def verdict(self) -> str:
        """Who beat whom, where the game's headline does not tell."""
        kind, seats = self.game.ladder.kind, {seat.player: seat for seat in self.game.lineup}
        # The game may have been corrected since it was last rated.
        if kind.two_sided or self.is_pending or {*self.pair} - {*seats}:
            return ""
        if kind.has_places and len({seat.side for seat in seats.values()}) == 2:
            return ""
        if self.result == Result.DRAW:
            place = seats[self.pair[0]].place
            return _("Both came %s") % ordinal(place) if place else ""

        def named(seat: Seat) -> str:
            if seat.place:
                return f"{seat.player} ({ordinal(seat.place)})"
            part = kind.part and kind.parts.get(getattr(seat, kind.part.name))
            return f"{seat.player} ({_(part)})" if part else str(seat.player)

        winner, loser = self.pair if self.result == Result.WIN else self.pair[::-1]
        names = {"winner": named(seats[winner]), "loser": named(seats[loser])}
        return _("%(winner)s beat %(loser)s") % names


@dataclass
class Rivalry(Score):
    player: Player
    # One value for each meeting, oldest first.
    game_ids: Ints
    times: Ints
    results: Ints
    ladders: dict[Ladder, int]  # How often they met on each, most often first.

    @property
    def since(self) -> datetime | None:
        return from_micros(self.times[0]) if self.games else None

    @property
    def ladder(self) -> Ladder | None:
        """The one that the odds and the graph are for."""
        return next(iter(self.ladders), None)

    def meetings_in(self, games: Sequence[Game]) -> list[Meeting]:
        pair = self.player, self.opponent
        return [
            Meeting(
                line.game, line.changes, self.results[self.game_ids == line.game.pk].item(), pair
            )
            for line in game_lines(games, self.player)
        ]

    @cached_property
    def streak(self) -> tuple[Player | None, int]:
        """Who won the latest meetings, and how many in a row."""
        length = streak_in(self.results)
        return (self.player if length > 0 else self.opponent, abs(length)) if length else (None, 0)

    @cached_property
    def win_chance(self) -> float | None:
        """The player's chance in the next game, where that can be between just the two."""
        if not self.ladder or self.player.is_ai or self.opponent.is_ai:
            return None
        return self.ladder.formula.win_chance(*strengths_in(self.ladder, self._records))

    @property
    def corners(self) -> list[tuple[Player, str]]:
        """Each of the two with their rating and tier in words, if they have a rated game."""
        pair = self.player, self.opponent
        standings = _in_words(self.ladder, self._records) if self.ladder else ["", ""]
        return list(zip(pair, standings, strict=True))

    @cached_property
    def _records(self) -> Packed:
        assert self.ladder
        return storage.current_records(self.ladder, np.array([self.player.pk, self.opponent.pk]))


def _in_words(ladder: Ladder, records: Packed) -> Iterator[str]:
    ratings, counts = records["rating"].tolist(), records["games"].tolist()
    for rating, games, tier in zip(ratings, counts, tiers_of(ladder, records), strict=True):
        after = f" · {tier.label}" if tier else "?" * (games < ladder.settings["established_games"])
        yield ladder.show(rating) + after if games else ""


def streak_in(results: Ints) -> int:
    """How many of the latest are wins in a row, or below zero how many are losses."""
    if not len(results) or results[-1] == Result.DRAW:
        return 0
    breaks = np.flatnonzero(results != results[-1])
    length = len(results) - 1 - int(breaks[-1]) if len(breaks) else len(results)
    return length if results[-1] == Result.WIN else -length


def shared_ladders(player: Player, opponent: Player) -> list[Ladder]:
    return storage.ladders_rating_both.all(player.pk, opponent.pk)


def rivalry_between(player: Player, opponent: Player, ladder: Ladder | None = None) -> Rivalry:
    """Over one ladder, or over all."""
    ladders = [ladder] if ladder else shared_ladders(player, opponent)
    meetings = dict.fromkeys(ladders, NO_MEETINGS) | {
        shared: _meetings(own, opponent)
        for shared, own in storage.load_across(ladders, [player.pk]).items()
    }
    game_ids, times, results = np.hstack([NO_MEETINGS, *meetings.values()])
    order = np.argsort(times, kind="stable")
    wins, draws, losses = count_results(results)
    counts = sorted(
        ((shared, found.shape[1]) for shared, found in meetings.items()), key=lambda pair: -pair[1]
    )
    return Rivalry(
        opponent,
        wins,
        draws,
        losses,
        player,
        game_ids[order],
        times[order],
        results[order],
        dict(counts),
    )


def _meetings(own: Histories, opponent: Player) -> Ints:
    found = np.flatnonzero(opponents_in(own.meetings) == opponent.pk)
    entries = own.entries.take(np.searchsorted(own.meeting_bounds, found, "right") - 1)
    return np.array([entries["game"], entries["at"], results_in(own.meetings[found])], np.int64)


def rivals_of(player: Player, ladder: Ladder | None = None, limit: int = 5) -> list[Score]:
    """Those whom the player has met most often."""
    ladders = [ladder] if ladder else storage.ladders_rating.all(player.pk)
    meetings = storage.meetings_of(player, ladders)
    opponents = opponents_in(meetings)
    met = np.bincount(opponents)
    rivals = np.flatnonzero(met >= MEETINGS_TO_BE_RIVALS)
    rivals = rivals[np.argsort(-met[rivals], kind="stable")][:limit].tolist()
    players = players_by_id(rivals)
    return [
        Score(players[pk], *count_results(results_in(meetings[opponents == pk]))) for pk in rivals
    ]
