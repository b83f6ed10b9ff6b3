"""Who may change a ladder from outside, and the log of every change."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ladder.models.game import Game
from ladder.models.ladder import Ladder
from players.models import Account, Player

LONGEST_REASON = 300


class ApiKey(models.Model):
    name = models.CharField(_("name"), max_length=60)
    prefix = models.CharField(max_length=16, editable=False)  # Enough to recognise it by.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    ladders = models.ManyToManyField(Ladder, related_name="api_keys")
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


Actor = Account | ApiKey | None  # None is the command line, or the site acting by itself.


class Change(models.Model):
    """One write to the record. Writers take turns, so ids are committed in rising order."""

    action = models.CharField(max_length=40)  # Such as "game.corrected".
    made_at = models.DateTimeField(default=timezone.now)
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    api_key = models.ForeignKey(ApiKey, models.PROTECT, null=True, blank=True, related_name="+")
    reason = models.CharField(_("reason"), max_length=LONGEST_REASON, blank=True)
    ladders = models.ManyToManyField(Ladder, through="ChangedLadder", related_name="changes")
    players = models.ManyToManyField(Player, related_name="changes")  # Not those of its game.
    game = models.ForeignKey(Game, models.SET_NULL, null=True, blank=True, related_name="changes")
    # Ids and values, never players' names: renaming and erasing then happen in one place.
    details = models.JSONField(default=dict, blank=True)
    # By ladder id: {"count": n, "largest": [[player id, rating before, rating after], …]}.
    moves = models.JSONField(default=dict, blank=True)
    undoes = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="undone_by"
    )

    class Meta:
        indexes = [models.Index(fields=["action", "id"], name="log_by_action")]

    def __str__(self) -> str:
        return f"{self.action} ({self.pk})"

    def get_absolute_url(self) -> str:
        return reverse("change", args=[self.pk])

    @property
    def is_pending(self) -> bool:
        return self.stale_marks.exists()


class ChangedLadder(models.Model):
    """Spelled out for its index, which reads one ladder's log in order from any depth."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="+")
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ladder", "change"], name="log_by_ladder")]

    def __str__(self) -> str:
        return f"{self.change} on {self.ladder}"
