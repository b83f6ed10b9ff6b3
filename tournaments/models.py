"""Who entered and who was paired. Results are the ladder's games, and are never copied here."""

from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Prefetch, Q
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext, gettext_lazy as _

from core.stock_phrases import translated
from ladder.models import BaseTournament, Game
from ladder.models.tournament_names import PART_JOINT
from players.models import Player
from players.spelling import search_key
from tournaments.formats import ALL_FORMATS, BRACKETS, CLUB_NIGHT, format_choices
from tournaments.formats.base import Format
from tournaments.formats.divided import Groups
from tournaments.teams import Team, teams_of

MOST_ROUNDS = 1000
MOST_ENTRIES = 512
LONGEST_TEAM_NAME = 60
BYE_POINTS = (1, 0.5, 0)
FIRST_STAGE, FINAL_STAGE = 1, 2


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def named_like(self, text: str) -> Self:
        """The address holds the name without case and accents, which SQLite cannot fold."""
        fits = Q(name__icontains=text)
        if folded := slugify(search_key(text)):
            fits |= Q(slug__contains=folded)
        return self.filter(fits)

    def with_brackets(self) -> Self:
        return self.filter(format__in=BRACKETS)

    def casual(self) -> Self:
        return self.filter(format=CLUB_NIGHT.key)

    def competitive(self) -> Self:
        return self.exclude(format=CLUB_NIGHT.key)

    def latest_first(self) -> Self:
        return self.order_by("-ends_on", "-starts_on", "-pk")

    def unfinished(self) -> Self:
        """Those under way or still to come, the nearest first."""
        return self.filter(ends_on__gte=timezone.localdate()).order_by("starts_on", "pk")

    def giving_titles(self) -> Self:
        """A division gives one. A group gives none, nor does whatever its parts decide."""
        has_parts = Exists(Tournament.objects.filter(parent=OuterRef("pk")))
        decided = self.competitive().exclude(has_parts)
        return decided.exclude(parent__format=Groups.key, stage=FIRST_STAGE)

    def in_order_of_parts(self) -> Self:
        return self.order_by("stage", "position", "pk")


class Tournament(BaseTournament):
    base = models.OneToOneField(
        BaseTournament, models.CASCADE, parent_link=True, primary_key=True, db_column="event_ptr_id"
    )
    format = models.CharField(
        _("pairing"), max_length=20, choices=format_choices, default=Format.key
    )
    rounds = models.PositiveSmallIntegerField(_("rounds"), null=True, blank=True)
    signup_open = models.BooleanField(_("players may sign up"), default=False)
    trusts_reports = models.BooleanField(_("players’ reports count at once"), default=False)
    # Their keys, in order. Empty for the usual ones.
    tie_breaks = models.JSONField(_("tie-breaks"), default=list, blank=True)
    third_place = models.BooleanField(_("match for third place"), default=False)
    # A bracket's match lengths, by the keys of its rounds.
    lengths = models.JSONField(default=dict, blank=True)

    # A division, a group or a final stage is a tournament too, and a part of its event.
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")
    stage = models.PositiveSmallIntegerField(default=FIRST_STAGE)
    position = models.PositiveSmallIntegerField(default=0)  # In its stage. The top division is 1.
    # Of an event with divisions: how many change between neighbours, and the event before it.
    movers = models.PositiveSmallIntegerField(_("players who move up and down"), default=0)
    previous = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="following"
    )
    # Of a final stage: how many reach it from each table of the first.
    qualifiers = models.PositiveSmallIntegerField(_("qualifiers"), default=0)

    # Empty unless fixed teams enter.
    team_size = models.PositiveSmallIntegerField(_("players in a team"), null=True, blank=True)
    # Where several play one game: how many at most, and the points from first place down.
    table_size = models.PositiveSmallIntegerField(_("players at a table"), null=True, blank=True)
    # Of a club night: how many games there is room for at one time. Empty for any number.
    table_count = models.PositiveSmallIntegerField(_("tables"), null=True, blank=True)
    place_points = models.JSONField(_("points for each place"), default=list, blank=True)

    objects = TournamentQuerySet.as_manager()  # type: ignore[misc]  # BaseTournament has the plain one.

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(rounds__range=(1, MOST_ROUNDS)), name="rounds_in_range"
            )
        ]

    @property
    def rules(self) -> Format:
        return ALL_FORMATS[self.format]

    @property
    def label(self) -> str:
        """What a part is called within its event, such as “Division 2”."""
        return translated(self.stored_label) if self.parent else str(self)

    @property
    def stored_label(self) -> str:
        return self.name.removeprefix(self.parent.name + PART_JOINT) if self.parent else self.name

    @property
    def is_division(self) -> bool:
        """Or a group."""
        return self.parent_id is not None and self.stage == FIRST_STAGE

    @cached_property
    def round_names(self) -> dict[int, str]:
        return self.rules.round_names(self)

    def round_name(self, number: int) -> str:
        return self.round_names.get(number) or gettext("Round %d") % number

    @property
    def is_head_to_head(self) -> bool:
        """Whether each game is between two entrants: players, or fixed teams."""
        return self.ladder.kind.two_player or bool(self.team_size)

    @cached_property
    def teams(self) -> dict[int, Team]:
        """By captain's id. For showing them: a write reads `teams_of` afresh."""
        return teams_of(self)

    def entrant(self, player: Player | None) -> Team | Player | None:
        """Whom this player stands for on a board or in a bye."""
        return player and self.teams.get(player.pk, player)

    @property
    def is_over(self) -> bool:
        return self.ends_on < timezone.localdate()

    @property
    def ends_with_its_days(self) -> bool:
        """A division does, because in a box league some games are never played."""
        return bool(self.parent and self.parent.rules.is_tiered and self.rules.ranks_by_points)

    @property
    def takes_withdrawals(self) -> bool:
        """From the players themselves."""
        return self.signup_open and not self.is_over and not self.ladder.is_archived

    @property
    def takes_signups(self) -> bool:
        return self.takes_withdrawals and self.rules.is_open_to_players(self)


class EntryQuerySet(models.QuerySet["Entry"]):
    def without_team(self) -> Self:
        return self.filter(captain=None, is_withdrawn=False).select_related("player")


class Entry(models.Model):
    """Whoever has a game in a tournament is in it too, with or without one of these."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entries", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    is_withdrawn = models.BooleanField(default=False)
    is_checked_in = models.BooleanField(default=False)
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    seed = models.PositiveSmallIntegerField(null=True, blank=True)  # In a bracket that is drawn.
    # In a final stage: the seed that the first stage's tables gave, whatever was done by hand.
    qualified_as = models.PositiveSmallIntegerField(null=True, blank=True)
    # The member who stands for a fixed team on boards and byes. Their own entry has its name.
    captain = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    team_name = models.CharField(max_length=LONGEST_TEAM_NAME, blank=True, default="")

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player"], name="one_entry"),
            models.UniqueConstraint(fields=["tournament", "seed"], name="one_per_seed"),
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"

    @property
    def team_label(self) -> str:
        """What the team that this player captains is called, if there is one."""
        return str(self.tournament.teams.get(self.player_id, ""))


class BoardQuerySet(models.QuerySet["Board"]):
    def with_players(self) -> Self:
        further = Prefetch("further_seats", FurtherSeat.objects.select_related("player"))
        return self.select_related("first", "second").prefetch_related(further)

    def seating(self, player: Player | int) -> Self:
        """Those on which the player plays: alone, in a fixed team, or at a table of several."""
        captain = Entry.objects.filter(tournament=OuterRef("tournament"), player=player)
        return self.filter(
            Q(first=player)
            | Q(second=player)
            | Exists(captain.filter(Q(captain=OuterRef("first")) | Q(captain=OuterRef("second"))))
            | Exists(FurtherSeat.objects.filter(board=OuterRef("pk"), player=player))
        )

    def unplayed_by(self, player: Player) -> Self:
        """Those of the player's that may still wait for a result. A `Schedule` knows for sure."""
        games = Game.objects.counted().filter(
            tournament=OuterRef("tournament"), round=OuterRef("round"), seats__player=player
        )
        return self.seating(player).filter(Q(is_knockout=True) | ~Exists(games), game=None)

    def voided(self) -> Self:
        """Those whose two players had a game on them that is now void. A bracket's just wait."""
        games = Game.objects.filter(
            is_void=True,
            tournament=OuterRef("tournament"),
            round=OuterRef("round"),
            pk__gt=OuterRef("drawn_after"),
            seats__player=OuterRef("first"),
        )
        is_void = Exists(games.filter(seats__player=OuterRef("second")))
        return self.filter(is_void, is_knockout=False)


class Board(models.Model):
    """A plan for a game. It is settled once either player has a game or a bye in its round."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="boards", db_index=False
    )
    round = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField()
    # Either is empty until the boards that lead to this one have been played.
    first = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")  # Moves first.
    second = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # The id of the newest game when it was drawn. A void game up to that was another board's.
    drawn_after = models.PositiveIntegerField(default=0)
    # A bracket's board is derived, and waits until the bracket has found it a game.
    is_knockout = models.BooleanField(default=False)
    game = models.ForeignKey(Game, models.SET_NULL, null=True, blank=True, related_name="+")
    length = models.PositiveSmallIntegerField(null=True, blank=True)  # Its game takes this.

    objects = BoardQuerySet.as_manager()

    class Meta:
        db_table = "tournaments_pairing"
        ordering = ["round", "number"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "number"], name="one_per_board"),
            models.CheckConstraint(condition=~Q(first=F("second")), name="two_players_paired"),
        ]

    def __str__(self) -> str:
        first, second = map(self.tournament.entrant, (self.first, self.second))
        return f"{first or '?'} – {second or '?'}"

    @property
    def round_name(self) -> str:
        return self.tournament.round_name(self.round)

    @cached_property
    def sides(self) -> list[list[Player]]:
        """Who plays, in order: one player to a side, or a fixed team with its captain first."""
        known = [player for player in (self.first, self.second) if player]
        teams = self.tournament.teams
        sides = {p.pk: list(teams[p.pk].members) if p.pk in teams else [p] for p in known}
        if self.tournament.table_size:
            for seat in self.further_seats.all():
                leader = known[seat.side - 1] if seat.side else seat.player
                sides.setdefault(leader.pk, []).append(seat.player)
        return list(sides.values())


class FurtherSeat(models.Model):
    """A player after the first two, on a board that is a table of several."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="further_seats", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    # In teams made for one game: 1 plays with the board's `first`, and 2 with its `second`.
    side = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["board", "player"], name="one_further_seat")]

    def __str__(self) -> str:
        return f"{self.player} at table {self.board.number}"


class Bye(models.Model):
    """A round without a game. It scores in the table, and never in ratings."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="byes", db_index=False)
    round = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="byes")
    points = models.FloatField(default=1)
    is_excused = models.BooleanField(default=False)  # Or else the pairing left its player over.

    class Meta:
        ordering = ["round", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "round", "player"], name="one_bye_a_round"
            ),
            models.CheckConstraint(condition=Q(points__in=BYE_POINTS), name="bye_points"),
        ]

    def __str__(self) -> str:
        return f"{self.player}, round {self.round}"
