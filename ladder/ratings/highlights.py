"""What some new games did to a ladder that people would remark on.

A player's games count only if no other rated game of theirs follows. So a late entry tells of no
past tier, and whatever a correction or an import did is part of how things stood before.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from django.db.models import Min, QuerySet

from core.arrays import Ints, to_micros
from ladder.formulas.base import Start
from ladder.kinds.columns import Result
from ladder.models import Game, Ladder, Seat
from ladder.models.ladder import Tier
from ladder.ratings.eligibility import Eligibility, tiers_of
from ladder.ratings.rankings import current_ranking
from ladder.replay.storage import load_histories
from ladder.scopes import Scope


class Promotion(NamedTuple):
    game: int
    player: int
    tier: Tier


class Takeover(NamedTuple):
    game: int
    leaders: list[int]
    former: list[int]


class Side(NamedTuple):
    number: int
    players: list[int]
    strengths: list[Start]  # Before the game.


class Win(NamedTuple):
    game: int
    winners: Side
    losers: Side


class Highlights:
    """The ladder's ratings are current, and there is at least one game."""

    def __init__(self, ladder: Ladder, games: QuerySet[Game]) -> None:
        self.ladder = ladder
        seated = Seat.objects.filter(game__in=games).order_by().values_list("player", flat=True)
        since = to_micros(games.aggregate(first=Min("played_at"))["first"])
        self.histories = histories = load_histories(Scope(ladder), list(seated.distinct()), since)
        self.entries = entries = histories.entries
        owners = histories.owners()
        is_new = np.isin(entries["game"], list(games.values_list("pk", flat=True)))

        older, starts = np.flatnonzero(entries["rated"] & ~is_new), histories.bounds[:-1].copy()
        np.maximum.at(starts, owners[older], older + 1)
        self.before = histories.records(starts)
        # The entries that count, and whose they are, as positions in the histories.
        self.new = np.flatnonzero(entries["rated"] & (np.arange(len(entries)) >= starts[owners]))
        self.owners: Ints = owners[self.new]

    def promotions(self) -> Iterator[Promotion]:
        """Into a higher tier, or a first one."""
        moved, histories = np.unique(self.owners), self.histories
        then, now = (
            tiers_of(self.ladder, each[moved]) for each in (self.before, histories.closing)
        )
        for owner, old, new in zip(moved.tolist(), then, now, strict=True):
            if new and (old is None or old.floor < new.floor):
                own = self.new[self.owners == owner]
                _before, after = histories.records_around(own)
                first = own[tiers_of(self.ladder, after).index(new)]
                yield Promotion(
                    int(self.entries["game"][first]), int(histories.players[owner]), new
                )

    def takeover(self) -> Takeover | None:
        """A leader who loses can hand first place to somebody who did not play."""
        if not len(self.new):
            return None
        ranking, moved = current_ranking(Scope(self.ladder)), np.unique(self.owners)
        records = ranking.now.copy()
        records[np.searchsorted(ranking.players, self.histories.players[moved])] = self.before[
            moved
        ]
        former, leaders = (
            each.players[each.ranks == 1].tolist()
            for each in (replace(ranking, now=records), ranking)
        )
        if set(leaders) <= set(former):
            return None
        involved = np.isin(self.histories.players[self.owners], former + leaders)
        entries = self.entries[self.new[involved] if involved.any() else self.new]
        return Takeover(int(np.sort(entries, order=["at", "game"])["game"][-1]), leaders, former)

    def wins(self) -> Iterator[Win]:
        """Each winning side with each that it beat, where all were established."""
        before = self.histories.records(self.new, self.owners)
        sides: dict[int, dict[tuple[int, int], Side]] = defaultdict(dict)
        is_provisional = before["games"] < Eligibility.of(self.ladder).established_games
        unproven = set(self.entries["game"][self.new][is_provisional].tolist())
        for (game, number, result), player, strength in zip(
            self.entries[["game", "side", "result"]][self.new].tolist(),
            self.histories.players[self.owners].tolist(),
            before[["rating", "deviation"]].tolist(),
            strict=True,
        ):
            side = sides[game].setdefault((number, result), Side(number, [], []))
            side.players.append(player)
            side.strengths.append(Start(*strength))
        late = set(np.delete(self.entries["game"], self.new).tolist())
        for game in sorted(sides.keys() - unproven - late):
            won, lost = (
                [side for (_number, result), side in sides[game].items() if result == wanted]
                for wanted in (Result.WIN, Result.LOSS)
            )
            yield from (Win(game, winners, losers) for winners in won for losers in lost)
