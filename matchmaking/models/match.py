from copy import copy
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Prefetch, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _, ngettext, pgettext_lazy

from ladder.kinds.drafts import GameDraft
from ladder.models import BaseTournament, Game, Ladder
from matchmaking.models.seat import ReportedSeat
from players.models import Account, Player

MOST_NAMED = 4

if TYPE_CHECKING:
    from matchmaking.models.report import Report


def _names(players: list[Player]) -> str:
    if len(players) > MOST_NAMED:
        told = {"name": players[0], "count": len(players) - 1}
        return (
            ngettext(
                "%(name)s and %(count)d other", "%(name)s and %(count)d others", len(players) - 1
            )
            % told
        )
    return ", ".join(map(str, players))


def _seating(*conditions: Q, **seat: Any) -> Q:
    return Q(pk__in=ReportedSeat.objects.filter(*conditions, **seat).values("match"))


class MatchQuerySet(models.QuerySet["Match"]):
    def of(self, player: Player) -> Self:
        return self.filter(Q(player1=player) | Q(player2=player) | _seating(player=player))

    def of_any(self, ids: Any) -> Self:
        return self.filter(Q(player1__in=ids) | Q(player2__in=ids) | _seating(player__in=ids))

    def between(self, one: Player, other: Player) -> Self:
        return self.filter(Q(player1=one, player2=other) | Q(player1=other, player2=one))

    def open(self) -> Self:
        return self.filter(state__in=Match.OPEN_STATES)

    def going(self) -> Self:
        """Agreed, and without a word on the result."""
        return self.filter(state=Match.State.AGREED, due_at__gt=timezone.now())

    def reported(self) -> Self:
        return self.filter(state__in=[Match.State.REPORTED, Match.State.REFERRED])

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
        seated = Q(match__state=Match.State.AGREED, match__origin=Match.Origin.QUEUE)
        opposing = Q(match__state=Match.State.REPORTED) & ~Q(side=F("match__report__side"))
        return self.filter(
            Q(player1__in=own, player2__isnull=False) & for_player1
            | Q(player2__in=own) & for_player2
            | _seating(opposing | seated | Q(is_news=True), player__in=own)
        )

    def ruled_unseen_by(self, player: Player) -> Self:
        return self.filter(
            Q(player1=player, is_news_to_player1=True)
            | Q(player2=player, is_news_to_player2=True)
            | _seating(player=player, is_news=True)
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
            ~Exists(
                ReportedSeat.objects.filter(
                    match=OuterRef(OuterRef("pk")), player__account=OuterRef("pk")
                )
            ),
            is_active=True,
        )
        own = Player.objects.filter(account=organiser)
        return self.exclude(Q(pk__in=Match.objects.of_any(own).values("pk")), Exists(others))

    def due(self) -> Self:
        return self.filter(due_at__lte=timezone.now())

    def in_full(self) -> Self:
        return self.select_related("ladder", "player1", "player2", "report")

    def with_lineups(self) -> list["Match"]:
        """`in_full`, in the same few queries for any number of matches."""
        seats = ReportedSeat.objects.select_related("player")
        found = self.select_related("player1", "player2", "report")
        return list(found.prefetch_related("ladder", Prefetch("seats", seats, to_attr="lineup")))


class Match(models.Model):
    """A pairing, an invitation or a game across a table, from the first word to the result.

    On a ladder for more than two it is a group's: `seats` has everybody, and `player1` is who last
    reported it or called it off.
    """

    class Origin(models.TextChoices):
        QUEUE = "queue", pgettext_lazy("game from the queue", "Pairing")
        INVITATION = "invitation", _("Invitation")
        TABLE = "table", _("Played across a table")
        LOCAL = "local", _("Local game")
        BOARD = "board", _("Tournament game")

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
    player2 = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin)
    # Where its board was when it was reported. Boards are drawn anew, so it points at none.
    tournament = models.ForeignKey(
        BaseTournament, models.SET_NULL, null=True, blank=True, related_name="matches"
    )
    round = models.PositiveSmallIntegerField(null=True, blank=True)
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
        return _names(self.players) if self.is_group else f"{self.player1} – {self.player2}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def is_group(self) -> bool:
        return not self.ladder.kind.two_player

    @property
    def is_queued_group(self) -> bool:
        return self.is_group and self.origin == self.Origin.QUEUE

    @property
    def is_on_board(self) -> bool:
        return self.origin == self.Origin.BOARD

    @property
    def has_reported_lineup(self) -> bool:
        """Whether its report says who played. The queue or a board has seated any other."""
        return self.is_group and self.origin not in (self.Origin.QUEUE, self.Origin.BOARD)

    @cached_property
    def lineup(self) -> list[ReportedSeat]:
        """A group's seats. A report that is not filed yet sets its own."""
        return list(self.seats.select_related("player__account")) if self.is_group else []

    @property
    def sides(self) -> list[tuple[Player, int]]:
        if self.player2:
            return [(self.player1, 1), (self.player2, 2)]
        return [(seat.player, seat.side) for seat in self.lineup]

    @property
    def players(self) -> list[Player]:
        return [player for player, _side in self.sides]

    @property
    def teams(self) -> list[list[Player]]:
        """The players of each side."""
        numbers = sorted({side for _player, side in self.sides})
        return [[player for player, side in self.sides if side == number] for number in numbers]

    @property
    def has_teams(self) -> bool:
        return len({seat.side for seat in self.lineup}) < len(self.lineup)

    @property
    def player_ids(self) -> frozenset[int]:
        return frozenset(player.pk for player in self.players)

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
    def counted_lookalikes(self) -> list[Game]:
        return list(self.lookalikes.filter(is_void=False).with_seats().order_by("pk"))

    @property
    def lookalikes_key(self) -> str:
        """What somebody sends to say that this is none of the lookalikes that they were shown."""
        return ",".join(str(game.pk) for game in self.counted_lookalikes)

    def was_agreed_by(self, moment: datetime) -> bool:
        """To the minute, which is all that a form gives."""
        agreed_at = self.agreed_at
        return agreed_at is not None and agreed_at.replace(second=0, microsecond=0) <= moment

    def is_seated_like(self, draft: GameDraft) -> bool:
        """Whether the game has these very teams, however they are numbered."""
        teams = {
            frozenset(seat.player_id for seat in draft.seats if seat.side == side)
            for side in {seat.side for seat in draft.seats}
        }
        return teams == {frozenset(player.pk for player in team) for team in self.teams}

    def side_of(self, player: Player) -> int:
        """0 for somebody who is not in it."""
        return dict(self.sides).get(player, 0)

    def awaits(self, player: Player) -> bool:
        """Whether it is for this player to answer."""
        if self.state == self.State.REPORTED:
            return self.report.side != self.side_of(player)
        return self.state == self.State.INVITED and self.side_of(player) == 2

    def opponent_of(self, player: Player) -> Player:
        """In a group, the reporter stands for the rest, and their first opponent for them."""
        if player != self.player1:
            return self.player1
        return next(iter(self.opponents_of(player)), player)

    def opponents_of(self, player: Player) -> list[Player]:
        own = self.side_of(player)
        return [other for other, side in self.sides if side != own]

    def company_of(self, player: Player) -> str:
        return _names([other for other in self.players if other != player])

    def told_by(self, player: Player) -> "Match":
        """A copy for a new report to point at, so that a refused one does not show on the page."""
        match = copy(self)
        if match.is_queued_group:
            match.player1 = player
        return match

    def store_lineup(self, lineup: list[ReportedSeat]) -> None:
        """Whoever stays keeps their row, which undoing a merge looks for."""
        rows = dict(self.seats.values_list("player", "pk"))
        for seat in lineup:
            seat.match, seat.pk = self, rows.get(seat.player_id)
            seat.save()
        self.seats.exclude(pk__in=[seat.pk for seat in lineup]).delete()
        self.lineup = lineup
