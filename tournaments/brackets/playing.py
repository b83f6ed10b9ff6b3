"""A bracket, worked out from its layout, its seeds, its results and who has withdrawn."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tournaments.brackets.layouts import Feed, Layout, Part, RoundPlan, Source
from tournaments.brackets.naming import name_rounds, number_boards

NOBODY = 0  # In place of a player's id: a bye. None is a player who is not known yet.


class Played(NamedTuple):
    """A game that can settle a match, which a drawn one cannot."""

    game: int
    round: int | None  # Without one, it is for the first match of its players that lacks a game.
    players: frozenset[int]
    winner: int  # NOBODY if neither came.


@dataclass(slots=True)
class Match:
    plan: RoundPlan
    sources: tuple[Source, Source]
    players: tuple[int | None, int | None]
    # Counted through the whole bracket. None where the seeding leaves it short of a player.
    number: int | None
    winner: int | None = None
    loser: int | None = None
    game: int | None = None
    is_needless: bool = False  # A second grand final, once the first has decided.

    @property
    def is_decided(self) -> bool:
        return self.winner is not None and self.loser is not None

    @property
    def is_ready(self) -> bool:
        return all(self.players) and not self.is_decided

    @property
    def is_walkover(self) -> bool:
        return self.is_decided and all(self.players) and self.game is None

    @property
    def has_board(self) -> bool:
        """Whether it was played, or is sure to be unless somebody drops out."""
        if self.game is not None:
            return True
        if self.plan.part == Part.RESET and None in self.players:
            return False
        return not self.is_decided and NOBODY not in self.players


@dataclass
class Bracket:
    layout: Layout
    seeds: Mapping[int, int]  # Players' ids by seed.
    results: Sequence[Played] = ()  # Of two for one match, the first counts.
    withdrawn: Sequence[int] = ()  # In the order in which they left.
    # Gives every open match to its first player, to see how many go out in each round.
    is_played_out: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        self._unused: dict[tuple[int | None, frozenset[int]], list[Played]] = defaultdict(list)
        for result in self.results:
            self._unused[result.round, result.players].append(result)
        self._leaving = {player: order for order, player in enumerate(self.withdrawn)}
        self._numbers = number_boards(self.layout, self.seeds)
        self.rounds: dict[int, list[Match]] = {}
        for plan in self.layout:
            self.rounds[plan.number] = [
                self._play(plan, position) for position in range(len(plan.matches))
            ]

    def __iter__(self) -> Iterator[Match]:
        return (match for matches in self.rounds.values() for match in matches)

    def match_at(self, feed: Feed) -> Match:
        return self.rounds[feed.round][feed.position]

    def origin(self, source: Source) -> Feed:
        """Where a player who is not known yet will come from, looking past byes."""
        assert isinstance(source, Feed)  # A seed is always known.
        earlier = self.match_at(source)
        if NOBODY in earlier.players:
            return self.origin(earlier.sources[earlier.players.index(None)])
        return source

    def next_match(self, player: int) -> Match | None:
        return next((each for each in self if player in each.players and not each.is_decided), None)

    def _player_from(self, source: Source) -> int | None:
        if isinstance(source, int):
            return self.seeds.get(source, NOBODY)
        return self.match_at(source).loser if source.is_loser else self.match_at(source).winner

    def _play(self, plan: RoundPlan, position: int) -> Match:
        sources = plan.matches[position]
        one, other = map(self._player_from, sources)
        match = Match(plan, sources, (one, other), self._numbers.get((plan.number, position)))
        if plan.part == Part.RESET and (final := self.rounds[plan.number - 1][0]).is_decided:
            unbeaten = final.players[0]
            match.is_needless = final.loser != unbeaten or NOBODY in match.players
        if match.is_needless:
            match.players, match.winner, match.loser = (NOBODY, NOBODY), other, one
        elif NOBODY in match.players:
            match.winner, match.loser = other if one == NOBODY else one, NOBODY
        elif one and other:
            self._decide(match, one, other)
        return match

    def _decide(self, match: Match, one: int, other: int) -> None:
        pair = frozenset((one, other))
        if games := self._unused.get((match.plan.number, pair)) or self._unused.get((None, pair)):
            result = games.pop(0)
            match.game, match.winner = result.game, result.winner
        elif self.is_played_out or not pair.isdisjoint(self._leaving):
            # Of two who have withdrawn, the later was given this match when the other left.
            match.winner = max(one, other, key=lambda pk: self._leaving.get(pk, len(self._leaving)))
        else:
            return
        match.loser = {one: other, other: one, NOBODY: NOBODY}[match.winner]

    @cached_property
    def games(self) -> dict[int, Match]:
        """The matches that were played, by their games' ids."""
        return {match.game: match for match in self if match.game is not None}

    @property
    def final(self) -> Match:
        last = next(plan for plan in reversed(self.layout) if plan.part != Part.THIRD_PLACE)
        return self.rounds[last.number][0]

    @property
    def champion(self) -> int | None:
        return self.final.winner or None

    @property
    def is_finished(self) -> bool:
        return all(match.is_decided for match in self)

    @cached_property
    def contenders(self) -> set[int]:
        """Who can still win it."""
        return {
            player
            for match in self
            if not match.is_decided and match.plan.part != Part.THIRD_PLACE
            for player in match.players
            if player and player not in self._leaving
        }

    @cached_property
    def places(self) -> dict[int, int]:
        """By player id. Those who go out in one round share a place, and contenders the first."""
        ended = Bracket(self.layout, self.seeds, self.results, self.withdrawn, is_played_out=True)
        depths: dict[int, float] = {}  # The winner of a last match has come half a step further.
        for match, real in zip(ended, self, strict=True):
            has_won = real.is_decided or match.plan.part != Part.THIRD_PLACE
            for player in filter(None, match.players):
                depths[player] = match.plan.depth + (has_won and player == match.winner) / 2
        ranked = sorted(depths.values())
        first = self.contenders or {self.final.winner or NOBODY}
        return {
            player: 1 if player in first else max(len(ranked) - bisect_right(ranked, depth) + 1, 2)
            for player, depth in depths.items()
        }

    @cached_property
    def round_names(self) -> dict[int, str]:
        return name_rounds(self.layout, self.seeds)
