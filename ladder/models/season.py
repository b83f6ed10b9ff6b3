from datetime import date, datetime, time, timedelta
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.words import figure
from ladder.models.ladder import Ladder
from ladder.models.season_names import shown_name
from players.spelling import LONGEST_NAME

MOST_MIN_GAMES = 1000


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())


class SeasonQuerySet(models.QuerySet["Season"]):
    def ended(self) -> Self:
        return self.filter(last_day__lt=timezone.localdate())

    def holding(self, day: date) -> Self:
        return self.filter(first_day__lte=day, last_day__gte=day)


class Season(models.Model):
    """A named span of whole days on one ladder. Its times follow the zone that is active.

    `ladder.seasons` lists a ladder's, with any that has just begun and is not stored yet.
    """

    class RankedBy(models.TextChoices):
        RATING = "rating", _("Season rating")
        GAIN = "gain", _("Lifetime rating gained")
        POINTS = "points", _("Points")

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="seasons", db_index=False)
    name = models.CharField(_("name"), max_length=LONGEST_NAME)
    slug = models.SlugField(max_length=80, db_index=False)
    first_day = models.DateField(_("first day"))
    last_day = models.DateField(_("last day"))
    ranked_by = models.CharField(
        _("ranked by"), max_length=10, choices=RankedBy, default=RankedBy.RATING.value
    )
    carry = models.FloatField(_("carry"), default=0.5)
    min_games = models.PositiveSmallIntegerField(_("games for a rank"), default=5)

    objects = SeasonQuerySet.as_manager()

    class Meta:
        ordering = ["first_day"]
        constraints = [
            models.UniqueConstraint(fields=["ladder", "slug"], name="season_slug_once"),
            models.CheckConstraint(condition=Q(carry__range=(0, 1)), name="carry_in_range"),
            models.CheckConstraint(
                condition=Q(last_day__gte=F("first_day")), name="season_ends_after_start"
            ),
        ]

    def __str__(self) -> str:
        return shown_name(self.name, self.first_day, self.last_day)

    def get_absolute_url(self) -> str:
        return reverse("ladder", args=[self.ladder.slug], query={"season": self.slug})

    @property
    def starts_at(self) -> datetime:
        return start_of(self.first_day)

    @property
    def ends_at(self) -> datetime:
        """The first moment that is no longer in it."""
        return start_of(self.last_day + timedelta(days=1))

    @property
    def has_begun(self) -> bool:
        return self.first_day <= timezone.localdate()

    @property
    def has_ended(self) -> bool:
        return self.last_day < timezone.localdate()

    @property
    def is_running(self) -> bool:
        return self.first_day <= timezone.localdate() <= self.last_day

    @property
    def days_left(self) -> int:
        """Today included."""
        return max((self.last_day - timezone.localdate()).days + 1, 0)

    @property
    def is_ranked_by_rating(self) -> bool:
        return self.ranked_by == self.RankedBy.RATING

    @property
    def score_heading(self) -> str:
        return str(
            {"rating": _("Rating"), "gain": _("Gain"), "points": _("Points")}[self.ranked_by]
        )

    def show_score(self, score: float) -> str:
        """A value of whatever ranks this season."""
        if self.ranked_by == self.RankedBy.POINTS:
            return figure(round(score, 2))
        if self.ranked_by == self.RankedBy.GAIN:
            return self.ladder.show_change(0, score)
        return self.ladder.show(score)


class KnownChampions(models.Model):
    """Whom the feed takes to have won an ended season. Without a row, its end is still news."""

    # It outlives its season, which an undo may bring back.
    season = models.OneToOneField(
        Season, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False
    )
    players = models.JSONField(null=True)  # Their ids. Empty until the season is first rated.

    def __str__(self) -> str:
        return f"Champions of season {self.pk}"
