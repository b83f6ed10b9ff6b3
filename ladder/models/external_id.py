from django.db import models
from django.db.models import Q

from ladder.models.change import ApiKey
from players.models import Player

LONGEST_ACCOUNT_ID = 200


class ExternalId(models.Model):
    """What another program calls a player. The log holds only this row's id, so old ones stay."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="external_ids")
    text = models.CharField(max_length=LONGEST_ACCOUNT_ID)
    is_current = models.BooleanField(default=True)
    merges = models.PositiveSmallIntegerField(default=0)  # How many have brought it to the player.
    given_by = models.ForeignKey(
        ApiKey, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )

    class Meta:
        ordering = ["merges", "pk"]  # A player's own comes first.
        constraints = [
            models.UniqueConstraint(
                fields=["text"], condition=Q(is_current=True), name="one_player_per_external_id"
            )
        ]

    def __str__(self) -> str:
        return f"External id {self.pk}"
