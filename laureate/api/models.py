from django.db import models
from django.utils import timezone

from ladder.models import ApiKey


class StoredReply(models.Model):
    """What a write with an `Idempotency-Key` answered. `laureate.api.retries` keeps these."""

    api_key = models.ForeignKey(ApiKey, models.CASCADE, related_name="+", db_index=False)
    # Digests, because both the caller's key and the request may hold names.
    idempotency_key = models.CharField(max_length=64)
    request = models.CharField(max_length=64)
    body = models.TextField()  # Not a JSON column, which would reorder it on PostgreSQL.
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "stored replies"
        constraints = [
            models.UniqueConstraint(fields=["api_key", "idempotency_key"], name="one_reply")
        ]

    def __str__(self) -> str:
        return f"Reply {self.pk}"
