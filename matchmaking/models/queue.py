from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from ladder.formulas.base import Start
from ladder.models import Ladder
from matchmaking.models.match import Match
from matchmaking.windows import Seeker, window_after
from players.models import Player

# Browsers let a tab in the background poll only once a minute.
LONGEST_SILENCE = timedelta(minutes=2)


class QueueEntryQuerySet(models.QuerySet["QueueEntry"]):
    def waiting(self) -> Self:
        return self.filter(pairing=None, heard_at__gt=timezone.now() - LONGEST_SILENCE)

    def silent(self) -> Self:
        return self.filter(pairing=None, heard_at__lte=timezone.now() - LONGEST_SILENCE)


class QueueEntry(models.Model):
    """A player who waits on a ladder. Once paired, it stays until the pairing has a result."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="queue", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="queue_entries", db_index=False)
    joined_at = models.DateTimeField()
    heard_at = models.DateTimeField()
    # As of `heard_at`. A poll looks here for neighbours, but a pairing reads the ratings afresh.
    rating = models.FloatField()
    deviation = models.FloatField()
    pairing = models.ForeignKey(
        Match, models.CASCADE, null=True, blank=True, related_name="entries"
    )

    objects = QueueEntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "queue entries"
        indexes = [
            models.Index(
                fields=["ladder", "rating"], condition=Q(pairing=None), name="waiting_by_rating"
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["player", "ladder"], name="in_a_queue_once"),
            models.UniqueConstraint(
                fields=["player"], condition=Q(pairing__isnull=False), name="one_pairing_each"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player} on {self.ladder}"

    @property
    def opponent(self) -> Player | None:
        return self.pairing.opponent_of(self.player) if self.pairing else None

    def seconds_waited(self, now: datetime) -> float:
        return (now - self.joined_at).total_seconds()

    def as_seeker(self, now: datetime) -> Seeker:
        window = window_after(self.ladder.settings, self.seconds_waited(now))
        return Seeker(self.player_id, Start(self.rating, self.deviation), window)
