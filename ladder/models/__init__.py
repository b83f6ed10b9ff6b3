from core import models as core_models  # noqa: F401  (They are in this app.)
from ladder.models.change import Actor, ApiKey, Change, ChangedLadder
from ladder.models.derived import (
    HistoryChunk,
    RatingTotal,
    RecordMark,
    SeasonChunk,
    SeasonRanking,
    StaleMark,
    Standing,
)
from ladder.models.external_id import ExternalId
from ladder.models.game import Batch, Game, Seat
from ladder.models.ladder import BaseTournament, Ladder, StartingRating
from ladder.models.pick import Pick
from ladder.models.season import KnownChampions, Season

__all__ = [
    "Actor",
    "ApiKey",
    "BaseTournament",
    "Batch",
    "Change",
    "ChangedLadder",
    "ExternalId",
    "Game",
    "HistoryChunk",
    "KnownChampions",
    "Ladder",
    "Pick",
    "RatingTotal",
    "RecordMark",
    "Season",
    "SeasonChunk",
    "SeasonRanking",
    "Seat",
    "StaleMark",
    "Standing",
    "StartingRating",
]
