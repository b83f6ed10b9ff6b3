"""What games did to their players' ratings, for lists of games."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from core.arrays import Flags, Floats, Ints, to_micros
from core.prepared import prepared
from ladder.models import Game, Ladder, Seat, StaleMark
from ladder.models.ladder import Tier
from ladder.ratings.eligibility import tiers_of
from ladder.replay.histories import Histories
from ladder.replay.storage import load_across, load_histories
from ladder.scopes import Scope
from players.models import Player


@dataclass(frozen=True)
class RatingChange:
    ladder: Ladder
    before: float
    after: float
    result: int
    rated: bool

    def __str__(self) -> str:
        return self.ladder.show_change(self.before, self.after)


def pending_games(games: Iterable[Game]) -> set[int]:
    """The ids of those games that a replay has yet to reach."""
    marks = {(mark.ladder_id, mark.since) for mark in _marks.all()}
    return {
        game.pk
        for game in games
        for ladder_id, since in marks
        if game.ladder_id == ladder_id and (since is None or since <= game.played_at)
    }


@prepared
def _marks() -> QuerySet[StaleMark]:
    return StaleMark.objects.only("ladder", "since")


def rating_changes(
    games: Iterable[Game], only: int | None = None
) -> dict[tuple[int, int], RatingChange]:
    """By game id and player id. Pending, void and unfinished games are left out.

    The games come with their ladders and seats. `only` keeps to one player's changes.
    """
    counted = [game for game in games if game.outcome and not game.is_void]
    pending = pending_games(counted)
    if not (rated := [game for game in counted if game.pk not in pending]):
        return {}
    times = [to_micros(game.played_at) for game in rated]
    players = [only] if only else [seat.player_id for game in rated for seat in game.lineup]
    ids, ladders, changes = [game.pk for game in rated], {game.ladder for game in rated}, {}
    for ladder, histories in load_across(ladders, players, min(times), max(times)).items():
        found = _changes_among(histories, ids)
        for game_id, player_id, *values in zip(*(column.tolist() for column in found), strict=True):
            changes[game_id, player_id] = RatingChange(ladder, *values)
    return changes


class ChangeColumns(NamedTuple):
    game: Ints
    player: Ints
    before: Floats
    after: Floats
    result: Ints
    rated: Flags


def changes_in(
    scope: Scope, games: Sequence[int] | Ints, players: Sequence[int] | Ints, since: int, until: int
) -> ChangeColumns:
    """What these games, played in that span of time, did to these players. In order of player."""
    return _changes_among(load_histories(scope, players, since, until), games)


def _changes_among(histories: Histories, games: Sequence[int] | Ints) -> ChangeColumns:
    found = np.flatnonzero(np.isin(histories.entries["game"], games))
    owners = histories.players[histories.owners_of(found)]
    entries, before = histories.entries[found], histories.ratings_before()[found]
    return ChangeColumns(
        entries["game"], owners, before, entries["rating"], entries["result"], entries["rated"]
    )


@dataclass
class GameLine:
    game: Game
    changes: dict[int, RatingChange]  # By player id. Only the followed player's, if there is one.

    @property
    def change(self) -> RatingChange | None:
        """The followed player's, or else the biggest gain."""
        return max(self.changes.values(), key=lambda own: own.after - own.before, default=None)

    @property
    def seats(self) -> list[tuple[Seat, RatingChange | None]]:
        """In order of side."""
        return [(seat, self.changes.get(seat.player_id)) for seat in self.game.by_side]

    @property
    def is_pending(self) -> bool:
        return bool(self.game.outcome) and not self.game.is_void and not self.changes


def game_lines(games: Sequence[Game], following: Player | None = None) -> list[GameLine]:
    lines = {game.pk: GameLine(game, {}) for game in games}
    changes = rating_changes(games, following.pk if following else None)
    for (game_id, player_id), change in changes.items():
        lines[game_id].changes[player_id] = change
    return list(lines.values())


@dataclass(frozen=True)
class Progress:
    change: RatingChange
    games: int  # Rated ones, up to and including this.
    new_tier: Tier | None  # The one that this game led into, upwards or downwards.

    @property
    def games_needed(self) -> int:
        return int(self.change.ladder.settings["established_games"])

    @property
    def is_provisional(self) -> bool:
        return self.games < self.games_needed

    @property
    def is_newly_established(self) -> bool:
        return self.games == self.games_needed


def progress_in(game: Game, player: Player) -> Progress | None:
    """None if the game moved no rating of this player's, or has not yet."""
    change = rating_changes([game], only=player.pk).get((game.pk, player.pk))
    if change is None or not change.rated:
        return None
    at = to_micros(game.played_at)
    histories = load_histories(Scope(game.ladder), [player.pk], at, at)
    before, after = histories.records_around(np.flatnonzero(histories.entries["game"] == game.pk))
    [old], [new] = tiers_of(game.ladder, before), tiers_of(game.ladder, after)
    return Progress(change, after["games"].item(), new if new != old else None)
