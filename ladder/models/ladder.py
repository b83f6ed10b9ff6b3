import uuid
from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple, Self

from django.conf import settings as django_settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy as _

from core.addresses import address_of
from core.prepared import prepared
from core.words import figure, signed
from ladder.formulas.base import Formula
from ladder.kinds.base import Kind
from ladder.kinds.checks import HIGHEST_K
from ladder.models.tournament_names import shown_name
from ladder.presets import PRESETS, USUAL_TIERS, Preset
from players.models import Player


def tier_label(name: str) -> str:
    return gettext(name) if name in USUAL_TIERS else name


class Tier(NamedTuple):
    name: str
    floor: float
    is_top: bool

    @property
    def label(self) -> str:
        return tier_label(self.name)


class LadderQuerySet(models.QuerySet["Ladder"]):
    def active(self) -> Self:
        return self.filter(is_archived=False)


class Ladder(models.Model):
    """One combination of game, language and board, with its own ratings."""

    class Repeat(models.IntegerChoices):
        NEVER = 0, _("Never")
        MONTHLY = 1, _("Monthly")
        QUARTERLY = 3, _("Quarterly")
        YEARLY = 12, _("Yearly")

    slug = models.SlugField(_("address"), max_length=80, unique=True)
    title = models.CharField(_("game"), max_length=60)
    language = models.CharField(_("language"), max_length=40, blank=True)
    board = models.CharField(_("board"), max_length=40, blank=True)
    preset = models.CharField(_("preset"), max_length=20)
    settings = models.JSONField()
    is_archived = models.BooleanField(_("archived"), default=False)
    organisers = models.ManyToManyField(
        django_settings.AUTH_USER_MODEL, related_name="ladders", blank=True
    )

    # The latest season's last day. So a ladder without seasons never has to ask for them.
    seasons_until = models.DateField(null=True, editable=False)
    season_months = models.PositiveSmallIntegerField(
        _("seasons repeat"), choices=Repeat, default=Repeat.NEVER.value, editable=False
    )
    seasons_counted_from = models.DateField(null=True, editable=False)  # While they repeat.
    opens_on_season = models.BooleanField(
        _("leaderboard opens on the season"), default=False, editable=False
    )

    # Only the replay writes these, so save a ladder with `update_fields`.
    ratings_version = models.UUIDField(
        default=uuid.uuid4, editable=False
    )  # New with every publication.
    game_count = models.PositiveIntegerField(default=0, editable=False)
    last_played_at = models.DateTimeField(null=True, editable=False)
    failure = models.TextField(blank=True, editable=False)
    retry_at = models.DateTimeField(null=True, editable=False)

    objects = LadderQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["title", "language", "board"], name="ladder_once")
        ]

    def __str__(self) -> str:
        return " · ".join(filter(None, [self.title, self.variant]))

    def get_absolute_url(self) -> str:
        return address_of("ladder", self.slug)

    @property
    def variant(self) -> str:
        return " · ".join(filter(None, [self.language, self.board]))

    @classmethod
    def from_db(
        cls, db: str | None, field_names: Collection[str], *args: Any, **kwargs: Any
    ) -> Self:
        ladder = super().from_db(db, field_names, *args, **kwargs)
        if "settings" in field_names and ladder.preset in PRESETS:
            ladder.settings = ladder.rules.settings | ladder.settings
        return ladder

    @property
    def rules(self) -> Preset:
        return PRESETS[self.preset]

    @property
    def kind(self) -> Kind:
        return self.rules.kind(self.settings)

    @property
    def formula(self) -> Formula:
        return self.rules.formula(self.settings)

    @cached_property
    def tiers(self) -> list[Tier]:
        tiers = self.settings["tiers"]
        return [Tier(name, floor, [name, floor] == tiers[-1]) for name, floor in tiers]

    def rounded(self, rating: float) -> float:
        return round(float(rating), int(self.settings["decimals"]))

    def tier_at(self, rating: float) -> Tier | None:
        """Tiers follow the rating as it is shown."""
        shown = self.rounded(rating)
        return next((tier for tier in reversed(self.tiers) if tier.floor <= shown), None)

    def tier_above(self, rating: float) -> Tier | None:
        shown = self.rounded(rating)
        return next((tier for tier in self.tiers if tier.floor > shown), None)

    def points_to(self, tier: Tier, rating: float) -> float:
        """From the rating as it is shown."""
        return self.rounded(tier.floor - self.rounded(rating))

    def show(self, rating: float, decimals: int = 0) -> str:
        return figure(rating, f".{decimals or self.settings['decimals']}f")

    def show_change(self, before: float, after: float) -> str:
        """The difference between the two ratings as they are shown, so that sums add up."""
        return signed(self.rounded(after) - self.rounded(before), self.settings["decimals"])


@prepared
def ladders_numbered(ids: list[int]) -> models.QuerySet[Ladder]:
    return Ladder.objects.filter(pk__in=ids)


class StartingRating(models.Model):
    """Where one player starts on one ladder. An input, so it survives every replay."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="starts", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="starts")
    rating = models.FloatField(_("rating"))
    deviation = models.FloatField(_("deviation"), null=True, blank=True)
    games = models.PositiveIntegerField(_("earlier games"), default=0)
    # It moves no rating. Until then, past leaderboards list the player only for their games.
    given_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ladder", "player"], name="one_start")]

    def __str__(self) -> str:
        return f"{self.player}: {self.rating:g}"


class BaseTournament(models.Model):
    """As much of a tournament as a ladder needs to know: a name, and the K of its games."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="tournaments")
    name = models.CharField(_("name"), max_length=120)
    slug = models.SlugField(max_length=80, unique=True)
    k = models.FloatField(_("K"), default=1)
    starts_on = models.DateField(_("first day"))
    ends_on = models.DateField(_("last day"))

    class Meta:
        db_table = "ladder_event"
        indexes = [models.Index(fields=["ladder", "starts_on"], name="events_by_date")]
        constraints = [
            models.CheckConstraint(condition=Q(k__range=(0, HIGHEST_K)), name="event_k_in_range"),
            models.CheckConstraint(
                condition=Q(ends_on__gte=models.F("starts_on")), name="event_ends_after_start"
            ),
        ]

    def __str__(self) -> str:
        return shown_name(self.name, self.starts_on)

    def get_absolute_url(self) -> str:
        return address_of("tournament", self.slug)
