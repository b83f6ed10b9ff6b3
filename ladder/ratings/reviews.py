"""One player's season in review."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Ints, Packed, from_micros
from ladder.kinds.columns import Result
from ladder.models import Season
from ladder.ratings.rivalries import MEETINGS_TO_BE_RIVALS, Score
from ladder.ratings.seasons import Finish, finishes_of
from ladder.replay import storage
from ladder.replay.histories import Histories, opponents_in, results_in
from ladder.scopes import Scope
from players.models import Player


class BestWin(NamedTuple):
    opponent: Player
    rating: float  # Their lifetime rating before the game.
    game: int
    played_at: datetime


@dataclass
class Review:
    player: Player
    finish: Finish

    @property
    def season(self) -> Season:
        return self.finish.season

    @cached_property
    def _own(self) -> Histories:
        """Only rated games, as in the season's table."""
        own = storage.load_histories(Scope(self.season.ladder, self.season), [self.player.pk])
        return own.keeping(own.entries["rated"])

    @property
    def _meetings(self) -> tuple[Ints, Ints]:
        """Each opponent in each game, and the result against them."""
        meetings = self._own.meetings.astype(np.int64)
        return opponents_in(meetings), results_in(meetings)

    @property
    def has_games(self) -> bool:
        """A season whose days have just moved has none until it is rated again."""
        return len(self._own.entries) > 0

    @cached_property
    def curve(self) -> list[float]:
        """The rating at the start, and after each rated game: the season's, if that ranks it."""
        histories, entries = self._own, self._own.entries
        if not self.season.is_ranked_by_rating:
            lifetime = Scope(self.season.ladder)
            histories = storage.load_histories(lifetime, [self.player.pk], *_span(entries))
        rated = np.flatnonzero(np.isin(histories.entries["game"], entries["game"]))
        return [
            float(histories.ratings_before()[rated[0]]),
            *histories.entries["rating"][rated].tolist(),
        ]

    @cached_property
    def best_win(self) -> BestWin | None:
        """The rated game in which the player beat the highest rating."""
        entries, (opponents, results) = self._own.entries, self._meetings
        owners = np.repeat(np.arange(len(entries)), entries["opponents"])
        won = results == Result.WIN
        if not won.any():
            return None
        games, beaten = entries.take(owners[won]), opponents[won]
        theirs = storage.load_histories(Scope(self.season.ladder), beaten, *_span(games))
        seats = theirs.players[theirs.owners()] << 32 | theirs.entries["game"]
        found = np.flatnonzero(np.isin(seats, beaten << 32 | games["game"]))
        ratings = theirs.ratings_before()[found]
        seat = found[ratings.argmax()]
        entry, opponent = theirs.entries[seat], Player.objects.get(pk=seats[seat] >> 32)
        return BestWin(opponent, float(ratings.max()), int(entry["game"]), from_micros(entry["at"]))

    @cached_property
    def closest_rival(self) -> Score | None:
        """The opponent with whom the most games were drawn or answered by one the other way."""
        met, results = self._meetings
        opponents, which = np.unique(met, return_inverse=True)
        wins, draws, losses = (
            np.bincount(which[results == result], minlength=len(opponents))
            for result in (Result.WIN, Result.DRAW, Result.LOSS)
        )
        games, lead = wins + draws + losses, abs(wins - losses)
        order = np.lexsort((lead, lead - games))
        rivals = order[games[order] >= MEETINGS_TO_BE_RIVALS]
        if not len(rivals):
            return None
        closest = rivals[0]
        opponent = Player.objects.get(pk=opponents[closest])
        return Score(opponent, int(wins[closest]), int(draws[closest]), int(losses[closest]))


def _span(entries: Packed) -> tuple[int, int]:
    return int(entries["at"][0]), int(entries["at"][-1])


def review_of(player: Player, season: Season) -> Review | None:
    """None without a rated game in the season."""
    for finish in finishes_of(player, season.ladder):
        if finish.season == season and (review := Review(player, finish)).has_games:
            return review
    return None
