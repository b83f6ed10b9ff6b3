from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from ladder.formulas.base import Start
from ladder.models import Ladder
from matchmaking.models.match import Match
from matchmaking.windows import Seeker, window_after
from players.models import Player

# Browsers let a tab in the background poll only once a minute.
LONGEST_SILENCE = timedelta(minutes=2)
LONGEST_STAY = timedelta(days=7)


def _is_alive() -> Q:
    """It goes by the ladder's present pace, so no live game waits for somebody who has gone."""
    now, turn_based = timezone.now(), Ladder.objects.filter(settings__turn_based_games__gt=0)
    return (
        Q(heard_at__gt=now - LONGEST_SILENCE)
        | Q(stays_until__gt=now)
        | Q(heard_at__gt=now - LONGEST_STAY, stays_until=None, ladder__in=turn_based)
    )


class QueueEntryQuerySet(models.QuerySet["QueueEntry"]):
    def waiting(self) -> Self:
        return self.filter(_is_alive(), pairing=None)

    def silent(self) -> Self:
        return self.filter(~_is_alive(), pairing=None)

    def asking(self, player: Any) -> Self:
        """The entries of friends whom this player, or subquery for one, has yet to answer."""
        own = QueueEntry.objects.waiting().filter(player=player, ladder=OuterRef("ladder"))
        asks = self.waiting().filter(friend=player, is_turned_down=False)
        return asks.exclude(Exists(own.filter(friend=OuterRef("player"))))


class QueueEntry(models.Model):
    """A player who waits on a ladder. A live pairing holds the entry until it has a result."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="queue", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="queue_entries", db_index=False)
    joined_at = models.DateTimeField()
    heard_at = models.DateTimeField()
    stays_until = models.DateTimeField(null=True, blank=True)  # If a game's server has said.
    # Two wait together once each names the other. Until then the entry is paired with nobody.
    friend = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    is_turned_down = models.BooleanField(default=False)  # The friend has said no, or has left.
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

    @cached_property
    def friends_entry(self) -> "QueueEntry | None":
        if self.friend_id is None:
            return None
        return (
            self.ladder.queue.waiting().filter(player=self.friend_id, friend=self.player_id).first()
        )

    @property
    def awaits_friend(self) -> bool:
        return self.friend_id is not None and self.friends_entry is None

    def seconds_waited(self, now: datetime) -> float:
        return (now - self.joined_at).total_seconds()

    def as_seeker(self, now: datetime) -> Seeker:
        window = window_after(self.ladder.settings, self.seconds_waited(now))
        return Seeker(self.player_id, Start(self.rating, self.deviation), window)
