"""`core` is no app: these tables belong to the migrations of `ladder`."""

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Job(models.Model):
    """Long work that a page can watch. `core.jobs` starts and runs it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200)  # Of its work, as `job_called` gave it.
    title = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    ladder = models.ForeignKey("ladder.Ladder", models.CASCADE, null=True, related_name="jobs")
    language = models.CharField(max_length=10, default=settings.LANGUAGE_CODE)  # Of its answers.
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)
    result = models.JSONField(default=dict)  # Its "url" is where the watching page goes next.
    error = models.TextField(blank=True)

    class Meta:
        app_label = "ladder"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    def set_progress(self, stage: str, done: float = 0, total: float = 1) -> None:
        """Note progress. Call this outside transactions, or nobody will see it."""
        percent = int(100 * done / (total or 1))
        if (stage, percent) != (self.stage, self.percent):
            self.stage, self.percent = stage, percent
            self.save(update_fields=["stage", "percent"])


class Submission(models.Model):
    """A form that has been acted on, so that a second copy of it only leads to the same page."""

    digest = models.CharField(max_length=64, primary_key=True)
    location = models.TextField()
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        app_label = "ladder"

    def __str__(self) -> str:
        return self.location


class Revision(models.Model):
    """How often one part of the site has changed. `core.versions` keeps these."""

    part = models.CharField(max_length=40, primary_key=True)
    number = models.BigIntegerField(default=1)

    class Meta:
        app_label = "ladder"

    def __str__(self) -> str:
        return f"{self.part}: {self.number}"


class SecretKey(models.Model):
    """The key that a site's machines share. Backups and exports leave it out."""

    id = models.PositiveSmallIntegerField(primary_key=True)
    text = models.TextField()

    class Meta:
        app_label = "ladder"

    def __str__(self) -> str:
        return "The secret key"
