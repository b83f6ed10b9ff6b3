"""Games that players arrange among themselves. None of this is the record: only `Game` is."""

from matchmaking.models.match import Match, MatchQuerySet
from matchmaking.models.queue import LONGEST_SILENCE, LONGEST_STAY, QueueEntry
from matchmaking.models.report import Report, scores_fit
from matchmaking.models.seat import LONGEST_OBJECTION, ReportedSeat

__all__ = [
    "LONGEST_OBJECTION",
    "LONGEST_SILENCE",
    "LONGEST_STAY",
    "Match",
    "MatchQuerySet",
    "QueueEntry",
    "Report",
    "ReportedSeat",
    "scores_fit",
]
