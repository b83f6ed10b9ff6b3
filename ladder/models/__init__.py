from ladder.models.change import Actor, ApiKey, Change, ChangedLadder
from ladder.models.derived import HistoryChunk, StaleMark, Standing
from ladder.models.game import Batch, Game, Seat
from ladder.models.job import Job
from ladder.models.ladder import Event, Ladder, StartingRating
from ladder.models.submission import Submission

__all__ = [
    "Actor",
    "ApiKey",
    "Batch",
    "Change",
    "ChangedLadder",
    "Event",
    "Game",
    "HistoryChunk",
    "Job",
    "Ladder",
    "Seat",
    "StaleMark",
    "Standing",
    "StartingRating",
    "Submission",
]
