"""One player's season in review."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Packed, from_micros
from ladder.kinds.columns import Result
from ladder.models import Season
from ladder.ratings.rivalries import MEETINGS_TO_BE_RIVALS, Score
from ladder.ratings.seasons import Finish, finishes_of
from ladder.replay import storage
from ladder.replay.histories import Histories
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
        return storage.load_histories(Scope(self.season.ladder, self.season), [self.player.pk])

    @cached_property
    def curve(self) -> list[float]:
        """The rating at the start, and after each rated game: the season's, if that ranks it."""
        histories, entries = self._own, self._own.entries
        if not self.season.is_ranked_by_rating:
            lifetime = Scope(self.season.ladder)
            histories = storage.load_histories(lifetime, [self.player.pk], *_span(entries))
        rated = np.flatnonzero(
            np.isin(histories.entries["game"], entries["game"][entries["rated"]])
        )
        return [
            float(histories.ratings_before()[rated[0]]),
            *histories.entries["rating"][rated].tolist(),
        ]

    @cached_property
    def best_win(self) -> BestWin | None:
        """The rated game in which the player beat the highest rating."""
        entries, meetings = self._own.entries, self._own.meetings
        owners = np.repeat(np.arange(len(entries)), entries["opponents"])
        won = (meetings & 3 == Result.WIN) & entries["rated"][owners]
        if not won.any():
            return None
        games, beaten = entries.take(owners[won]), (meetings[won] >> 2).astype(np.int64)
        theirs = storage.load_histories(Scope(self.season.ladder), beaten, *_span(games))
        seats = np.repeat(theirs.players, np.diff(theirs.bounds)) << 32 | theirs.entries["game"]
        found = np.flatnonzero(np.isin(seats, beaten << 32 | games["game"]))
        ratings = theirs.ratings_before()[found]
        seat = found[ratings.argmax()]
        entry, opponent = theirs.entries[seat], Player.objects.get(pk=seats[seat] >> 32)
        return BestWin(opponent, float(ratings.max()), int(entry["game"]), from_micros(entry["at"]))

    @cached_property
    def closest_rival(self) -> Score | None:
        """The opponent with whom the most games were drawn or answered by one the other way."""
        opponents, which = np.unique(self._own.meetings >> 2, return_inverse=True)
        wins, draws, losses = (
            np.bincount(which[self._own.meetings & 3 == result], minlength=len(opponents))
            for result in (Result.WIN, Result.DRAW, Result.LOSS)
        )
        games, lead = wins + draws + losses, abs(wins - losses)
        order = np.lexsort((lead, lead - games))
        for i in order[games[order] >= MEETINGS_TO_BE_RIVALS][:1]:
            opponent = Player.objects.get(pk=opponents[i])
            return Score(opponent, int(wins[i]), int(draws[i]), int(losses[i]))
        return None


def _span(entries: Packed) -> tuple[int, int]:
    return int(entries["at"][0]), int(entries["at"][-1])


def review_of(player: Player, season: Season) -> Review | None:
    """None without a rated game in the season."""
    finishes = finishes_of(player, season.ladder)
    return next((Review(player, each) for each in finishes if each.season == season), None)
