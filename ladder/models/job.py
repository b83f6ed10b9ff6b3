import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from ladder.models.ladder import Ladder


class Job(models.Model):
    """Long work that a page can watch. `ladder.jobs` starts and runs it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    function = models.CharField(max_length=200)
    title = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    ladder = models.ForeignKey(Ladder, models.CASCADE, null=True, related_name="jobs")
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)
    result = models.JSONField(default=dict)  # Its "url" is where the watching page goes next.
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    def report(self, stage: str, done: float = 0, total: float = 1) -> None:
        """Note progress. Call this outside transactions, or nobody will see it."""
        percent = int(100 * done / (total or 1))
        if (stage, percent) != (self.stage, self.percent):
            self.stage, self.percent = stage, percent
            self.save(update_fields=["stage", "percent"])
