"""Games that players arrange among themselves. None of this is the record: only `Game` is."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ladder.actions.naming import seat_for
from ladder.formulas.base import Start
from ladder.kinds.drafts import GameDraft
from ladder.kinds.fields import Field
from ladder.kinds.matches import turned_sets
from ladder.models import Game, Ladder
from matchmaking.windows import Seeker, window_after
from players.models import Account, Player

# Browsers let a tab in the background poll only once a minute.
LONGEST_SILENCE = timedelta(minutes=2)
LONGEST_OBJECTION = 300


def scores_fit(one: GameDraft, other: GameDraft) -> bool:
    """A score that either leaves out contradicts nothing."""
    told = {seat.player_id: seat.score for seat in one.seats}
    return all(len({told.get(seat.player_id), seat.score} - {None}) < 2 for seat in other.seats)


class MatchQuerySet(models.QuerySet["Match"]):
    def of(self, player: Player) -> Self:
        return self.filter(Q(player1=player) | Q(player2=player))

    def between(self, one: Player, other: Player) -> Self:
        return self.filter(Q(player1=one, player2=other) | Q(player1=other, player2=one))

    def open(self) -> Self:
        return self.filter(state__in=Match.OPEN_STATES)

    def could_end_in_a_game(self) -> Self:
        """A game that was called off can still be reported until it is due."""
        reportable = Q(state=Match.State.CALLED_OFF, due_at__isnull=False)
        return self.filter(Q(state__in=Match.UNSETTLED) | reportable)

    def awaiting(self, account: Account) -> Self:
        """What this account's player has yet to answer, to play from the queue, or to read."""
        paired = Q(state=Match.State.AGREED, origin=Match.Origin.QUEUE)
        reported, invited = Q(state=Match.State.REPORTED), Q(state=Match.State.INVITED)
        for_player1 = paired | reported & Q(report__side=2) | Q(is_news_to_player1=True)
        for_player2 = paired | reported & Q(report__side=1) | Q(is_news_to_player2=True) | invited
        own = Player.objects.filter(account=account)
        return self.filter(Q(player1__in=own) & for_player1 | Q(player2__in=own) & for_player2)

    def ruled_unseen_by(self, player: Player) -> Self:
        return self.filter(
            Q(player1=player, is_news_to_player1=True) | Q(player2=player, is_news_to_player2=True)
        )

    def referred_on(self, ladders: models.QuerySet[Ladder]) -> Self:
        return self.filter(state=Match.State.REFERRED, ladder__in=ladders)

    def decidable_by(self, organiser: Account) -> Self:
        """Nobody judges their own game while somebody else could."""
        others = Account.objects.filter(
            Q(is_superuser=True) | Q(ladders=OuterRef("ladder")),
            ~Exists(
                Player.objects.filter(
                    Q(pk=OuterRef(OuterRef("player1"))) | Q(pk=OuterRef(OuterRef("player2"))),
                    account=OuterRef("pk"),
                )
            ),
            is_active=True,
        )
        own = Player.objects.filter(account=organiser)
        return self.exclude(Q(player1__in=own) | Q(player2__in=own), Exists(others))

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
    # Games of the two that were stored while it was open, and may or may not be its own.
    lookalikes = models.ManyToManyField(Game, blank=True, related_name="+")
    # Whether each has yet to read the organisers' ruling.
    is_news_to_player1 = models.BooleanField(default=False)
    is_news_to_player2 = models.BooleanField(default=False)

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

    @property
    def open_report(self) -> "Report | None":
        return self.report if self.state in (self.State.REPORTED, self.State.REFERRED) else None

    @property
    def doubts(self) -> list[Game]:
        """The lookalikes that still count."""
        return list(self.lookalikes.filter(is_void=False).with_seats().order_by("pk"))

    @property
    def doubts_key(self) -> str:
        """What somebody sends to say that this is none of the lookalikes that they were shown."""
        return ",".join(str(game.pk) for game in self.doubts)

    def was_agreed_by(self, moment: datetime) -> bool:
        """To the minute, which is all that a form gives."""
        agreed_at = self.agreed_at
        return agreed_at is not None and agreed_at.replace(second=0, microsecond=0) <= moment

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

    def moved_to(self, match: Match) -> "Report":
        """The same word on another match of the two, whose sides may be the other way round."""
        sides = {n: match.side_of(player) for n, player in enumerate(self.match.players, 1)}

        def moved(name: str) -> str:
            return name[:-1] + str(sides[int(name[-1])]) if name[-1].isdigit() else name

        details = {moved(name): value for name, value in self.details.items()}
        if first := details.get("first"):
            details["first"] = sides[first]
        if details.get("sets") and sides[1] == 2:
            details["sets"] = turned_sets(details["sets"])
        return Report(
            match=match,
            side=sides[self.side],
            played_at=max(self.played_at, match.agreed_at or self.played_at),
            outcome=moved(self.outcome),
            details=details,
        )

    def agrees_with(self, game: GameDraft) -> bool:
        """Whether a game of the same two has this result, on the same terms."""
        winner = {"side1": self.match.player1_id, "side2": self.match.player2_id}.get(self.outcome)
        won = next((s.player_id for s in game.seats if game.outcome == f"side{s.side}"), None)
        if game.length and self.details.get("length") not in (None, game.length):
            return False
        told = (winner, bool(self.details.get("gammon")), self.match.is_rated)
        return told == (won, game.gammon, not game.unrated) and scores_fit(self.as_draft(), game)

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
