from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that has been acted on, so that a second copy of it only leads to the same page."""

    digest = models.CharField(max_length=64, primary_key=True)
    location = models.TextField()
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.location
