"""The record. Everything else on a ladder is worked out from these rows."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.db.models.sql import Query
from django.utils.functional import cached_property
from django.utils.translation import gettext, gettext_lazy as _

from core.addresses import address_of
from core.prepared import prepared
from ladder.kinds.checks import HIGHEST_K, LONGEST_EXTERNAL_ID
from ladder.kinds.drafts import GAME_COLUMNS, SEAT_COLUMNS, GameDraft, SeatDraft
from ladder.kinds.fields import NOTE, PICK
from ladder.kinds.matches import SETS, turned_sets
from ladder.models.ladder import BaseTournament, Ladder
from players.models import Name, Player


class Batch(models.Model):
    """Games that are written in many short transactions, and then appear all at once."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="batches")
    is_published = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Batch {self.pk}"


class GameQuerySet(models.QuerySet["Game"]):
    def counted(self) -> Self:
        """Finished games that are not void: the ones that a replay reads."""
        return self.filter(is_void=False).exclude(outcome="")

    def in_progress(self) -> Self:
        return self.filter(is_void=False, outcome="")

    def newest_first(self) -> Self:
        return self.order_by("-played_at", "-sequence")

    def oldest_first(self) -> Self:
        return self.order_by("played_at", "sequence")

    def played_by(self, player: Player) -> Self:
        return self.filter(pk__in=Seat.objects.filter(player=player).values("game"))

    def with_seats(self) -> Self:
        seats = Prefetch("seats", Seat.objects.select_related("player", "name"), to_attr="lineup")
        return self.select_related("tournament").prefetch_related(seats)

    def with_external_id(self, external_id: str) -> Self:
        # The last condition repeats the partial index's, which lets SQLite use it.
        return self.filter(external_id=external_id, external_id__gt="")


@cache
def _published() -> Query:
    """Every query of games starts from this one, which is much quicker to copy than to build."""
    hidden = Batch.objects.filter(pk=OuterRef("batch"), is_published=False)
    return Game.including_unpublished.filter(Q(batch=None) | ~Exists(hidden)).query


class PublishedGames(models.Manager["Game"]):
    def get_queryset(self) -> models.QuerySet["Game"]:
        games = super().get_queryset()
        games.query = _published().chain()
        return games

    def listed(self, ids: Sequence[int], ladders: Iterable[Ladder]) -> list["Game"]:
        """These games of these ladders with their seats, in the order of `ids`.

        Missing ones are passed over: until its replay, a history still lists an undone import.
        """
        found = {game.pk: game for game in _with_tournaments.all(list(ids))}
        known = {ladder.pk: ladder for ladder in ladders}
        for game in found.values():
            game.ladder, game.lineup = known[game.ladder_id], []
        for seat in _seats_in.all(list(found)):
            seat.game = found[seat.game_id]
            seat.game.lineup.append(seat)
        return [found[pk] for pk in ids if pk in found]


PublishedGameManager = PublishedGames.from_queryset(GameQuerySet)


class Game(models.Model):
    class Unrated(models.TextChoices):
        MARKED = "marked", _("Unrated")
        LOCAL = "local", _("Local game")
        FORFEIT = "forfeit", _("Forfeit")

    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="games", db_index=False)
    played_at = models.DateTimeField(_("played at"))
    sequence = models.IntegerField()  # Orders games that were played at the same time.
    outcome = models.CharField(max_length=10, blank=True)
    first = models.SmallIntegerField(default=0)
    gammon = models.BooleanField(default=False)
    length = models.PositiveSmallIntegerField(null=True, blank=True)
    sets = models.CharField(max_length=SETS.longest, blank=True, default="")
    note = models.CharField(max_length=NOTE.longest, blank=True, default="")
    started_at = models.DateTimeField(null=True, blank=True)
    k = models.FloatField(_("K"), null=True, blank=True)
    unrated = models.CharField(max_length=10, choices=Unrated, blank=True)
    tournament = models.ForeignKey(
        BaseTournament,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="games",
        db_index=False,
        db_column="event_id",
    )
    round = models.PositiveSmallIntegerField(null=True, blank=True)
    external_id = models.CharField(max_length=LONGEST_EXTERNAL_ID, blank=True)
    batch = models.ForeignKey(
        Batch, models.PROTECT, null=True, blank=True, related_name="games", db_index=False
    )
    is_void = models.BooleanField(default=False)
    # Goes up with every change, so that two organisers cannot overwrite each other.
    version = models.PositiveIntegerField(default=1)

    objects = PublishedGameManager()
    including_unpublished = GameQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["ladder", "played_at", "sequence"], name="rating_order"),
            models.Index(
                fields=["tournament"],
                condition=Q(tournament__isnull=False),
                name="event_games",
            ),
            models.Index(fields=["batch"], condition=Q(batch__isnull=False), name="batch_games"),
            models.Index(
                fields=["ladder", "played_at", "sequence"],
                condition=Q(outcome=""),
                name="games_in_progress",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["ladder", "external_id"],
                condition=Q(external_id__gt=""),
                name="external_id_once",
            ),
            models.CheckConstraint(condition=Q(k__range=(0, HIGHEST_K)), name="game_k_in_range"),
        ]

    def __str__(self) -> str:
        return gettext("Game %d") % self.pk

    def get_absolute_url(self) -> str:
        return address_of("game", self.pk)

    @cached_property
    def lineup(self) -> list["Seat"]:
        """The seats with their players and names. `with_seats` loads it for many games at once."""
        seats = _seats_in.all([self.pk])
        for seat in seats:
            seat.game = self
        return seats

    @property
    def by_side(self) -> list["Seat"]:
        return sorted(self.lineup, key=attrgetter("side"))

    @property
    def headline(self) -> str:
        return self.ladder.kind.headline(self.as_draft())

    @property
    def shown_sets(self) -> str:
        """With the winner's points first, as in the headline."""
        return turned_sets(self.sets) if self.outcome == "side2" else self.sets

    @property
    def neither_came(self) -> bool:
        return self.unrated == self.Unrated.FORFEIT and self.as_draft().neither_came

    @property
    def effective_k(self) -> float:
        return self.k if self.k is not None else self.tournament.k if self.tournament else 1

    @property
    def unrated_label(self) -> str:
        """Why this game moves no rating, or nothing if it is rated."""
        if self.unrated:
            return str(self.get_unrated_display())
        if any(seat.player.is_ai for seat in self.lineup):
            return gettext("AI game")
        return "" if self.effective_k else gettext("Unrated, K 0")

    def as_draft(self) -> GameDraft:
        seats = [seat.as_draft() for seat in self.lineup]
        return GameDraft(seats=seats, **{name: getattr(self, name) for name in GAME_COLUMNS})


class Seat(models.Model):
    """One player's part in one game. `name` always belongs to `player`."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="seats")
    name = models.ForeignKey(Name, models.PROTECT, related_name="seats", db_index=False)
    side = models.SmallIntegerField()
    score = models.FloatField(null=True, blank=True)
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    brilliancy = models.FloatField(null=True, blank=True)
    pick = models.CharField(max_length=PICK.longest, blank=True)
    role = models.CharField(max_length=10, blank=True)
    killed_by_maniac = models.BooleanField(default=False)
    bonus = models.FloatField(null=True, blank=True)
    fate = models.CharField(max_length=10, blank=True)
    population = models.PositiveBigIntegerField(null=True, blank=True)
    joined_at = models.DateTimeField(null=True, blank=True)
    handover_name = models.ForeignKey(
        Name, models.PROTECT, null=True, blank=True, related_name="handovers", db_index=False
    )
    handover_turn = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(
                fields=["handover_name"], condition=Q(handover_name__isnull=False), name="handovers"
            ),
            models.Index(
                fields=["player", "game"], condition=Q(brilliancy__isnull=False), name="brilliancy"
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["game", "player"], name="one_seat_each")]

    def __str__(self) -> str:
        """A game shows the character that was played, and otherwise the player's name today."""
        return self.name.text if self.name.kind == Name.Kind.CHARACTER else str(self.player)

    def as_draft(self) -> SeatDraft:
        label = gettext("%s (AI)") % self if self.player.is_ai else str(self)
        stored = {name: getattr(self, name) for name in SEAT_COLUMNS}
        return SeatDraft(**stored, label=label, owner=str(self.player))


@prepared
def games_numbered(ids: list[int]) -> QuerySet[Game]:
    return Game.objects.filter(pk__in=ids).order_by("pk")


@prepared
def game_numbered(game_id: int) -> QuerySet[Game]:
    return Game.objects.filter(pk=game_id).select_related("ladder", "tournament")


@prepared
def _with_tournaments(ids: list[int]) -> QuerySet[Game]:
    return Game.objects.filter(pk__in=ids).select_related("tournament")


@prepared
def _seats_in(game_ids: list[int]) -> QuerySet[Seat]:
    return Seat.objects.filter(game__in=game_ids).select_related("player", "name")
