"""Games that players arrange among themselves. None of this is the record: only `Game` is."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ladder.actions.naming import seat_for
from ladder.formulas.base import Start
from ladder.kinds.drafts import GameDraft
from ladder.kinds.fields import Field
from ladder.models import Game, Ladder
from matchmaking.windows import Seeker, window_after
from players.models import Account, Player

# Browsers let a tab in the background poll only once a minute.
LONGEST_SILENCE = timedelta(minutes=2)
LONGEST_OBJECTION = 300


class MatchQuerySet(models.QuerySet["Match"]):
    def of(self, player: Player) -> Self:
        return self.filter(Q(player1=player) | Q(player2=player))

    def between(self, one: Player, other: Player) -> Self:
        return self.filter(Q(player1=one, player2=other) | Q(player1=other, player2=one))

    def open(self) -> Self:
        return self.filter(state__in=Match.OPEN_STATES)

    def awaiting(self, account: Account) -> Self:
        """Invitations and reports that this account's player has yet to answer."""
        reported = Q(state=Match.State.REPORTED)
        return self.open().filter(
            Q(state=Match.State.INVITED, player2__account=account)
            | reported & Q(report__side=1, player2__account=account)
            | reported & Q(report__side=2, player1__account=account)
        )

    def referred_on(self, ladders: models.QuerySet[Ladder]) -> Self:
        return self.filter(state=Match.State.REFERRED, ladder__in=ladders)

    def due(self) -> Self:
        return self.filter(due_at__lte=timezone.now())

    def in_full(self) -> Self:
        return self.select_related("ladder", "player1", "player2", "report")


class Match(models.Model):
    """A pairing or an invitation, from the first word to the result."""

    class Origin(models.TextChoices):
        QUEUE = "queue", _("Pairing")
        INVITATION = "invitation", _("Invitation")
        TABLE = "table", _("Played across a table")
        LOCAL = "local", _("Local game")

    class State(models.TextChoices):
        INVITED = "invited", _("Invited")
        AGREED = "agreed", _("To be played")
        REPORTED = "reported", _("To be confirmed")
        REFERRED = "referred", _("With the organisers")
        FINISHED = "finished", _("Finished")
        DECLINED = "declined", _("Declined")
        CALLED_OFF = "called_off", _("Called off")
        EXPIRED = "expired", _("Expired")
        DISMISSED = "dismissed", _("Not counted")

    UNSETTLED = (State.AGREED, State.REPORTED, State.REFERRED)
    OPEN_STATES = (State.INVITED, *UNSETTLED)

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="matches", db_index=False)
    # Side 1 sent the invitation, or had waited longer.
    player1 = models.ForeignKey(Player, models.CASCADE, related_name="+")
    player2 = models.ForeignKey(Player, models.CASCADE, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin)
    is_rated = models.BooleanField(default=True)
    state = models.CharField(max_length=10, choices=State)
    created_at = models.DateTimeField(default=timezone.now)
    agreed_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)  # When its state runs out.
    called_off_by = models.SmallIntegerField(default=0)  # A side.
    game = models.OneToOneField(Game, models.SET_NULL, null=True, blank=True, related_name="match")

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["state", "ladder"], name="matches_by_state"),
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="matches_due"),
        ]
        constraints = [
            models.CheckConstraint(condition=~Q(player1=F("player2")), name="match_of_two_players")
        ]

    def __str__(self) -> str:
        return f"{self.player1} – {self.player2}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def players(self) -> tuple[Player, Player]:
        return self.player1, self.player2

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN_STATES

    @property
    def is_due(self) -> bool:
        return self.due_at is not None and self.due_at <= timezone.now()

    @property
    def unrated(self) -> str:
        """Why its game is unrated, if it is."""
        return "" if self.is_rated else "local" if self.origin == self.Origin.LOCAL else "marked"

    @property
    def stage(self) -> str:
        """Differs whenever there is news for the players."""
        return f"{self.state}-{self.report.pk}" if self.state == self.State.REPORTED else self.state

    def side_of(self, player: Player) -> int:
        return (self.player1_id, self.player2_id).index(player.pk) + 1

    def awaits(self, player: Player) -> bool:
        """Whether it is for this player to answer."""
        if self.state == self.State.REPORTED:
            return self.report.side != self.side_of(player)
        return self.state == self.State.INVITED and self.side_of(player) == 2

    def opponent_of(self, player: Player) -> Player:
        return self.player2 if self.side_of(player) == 1 else self.player1


class Report(models.Model):
    """What one player says happened. Sides are those of the match."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="report")
    side = models.SmallIntegerField()  # Whose word this is.
    played_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=10)
    details = models.JSONField(default=dict)  # The kind's fields. A seat's name ends in its side.
    made_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(null=True, blank=True)  # By the other side.
    objection = models.CharField(max_length=LONGEST_OBJECTION, blank=True)

    def __str__(self) -> str:
        return self.match.ladder.kind.headline(self.as_draft())

    @property
    def reporter(self) -> Player:
        return self.match.players[self.side - 1]

    @property
    def starter(self) -> Player | None:
        return self.match.players[first - 1] if (first := self.details.get("first")) else None

    def as_draft(self) -> GameDraft:
        def told(declared: Iterable[Field], side: object = "") -> dict[str, Any]:
            return {f.name: self.details.get(f"{f.name}{side}", f.blank) for f in declared}

        kind = self.match.ladder.kind
        seats = [
            seat_for(player.main_name, side=side, **told(kind.seat_fields, side))
            for side, player in enumerate(self.match.players, 1)
        ]
        return GameDraft(self.played_at, seats, self.outcome, **told(kind.game_fields))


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
