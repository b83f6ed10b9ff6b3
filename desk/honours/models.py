"""All of this can be dropped: `refreshing` fills it again."""

from django.db import models
from django.db.models import Q

from ladder.models import BaseTournament, Ladder
from players.models import Player


class FinalPlace(models.Model):
    """A player's place in a finished tournament."""

    # No constraints: a worker stores what it read, even if the row has gone since.
    ladder = models.ForeignKey(Ladder, models.CASCADE, "+", db_constraint=False, db_index=False)
    tournament = models.ForeignKey(BaseTournament, models.CASCADE, "+", db_constraint=False)
    player = models.ForeignKey(Player, models.CASCADE, "+", db_constraint=False, db_index=False)
    day = models.DateField()  # The last one.
    place = models.PositiveIntegerField()
    is_honour = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(fields=["player", "day", "tournament"], name="places_by_player"),
            models.Index(
                fields=["ladder", "day", "tournament"],
                condition=Q(is_honour=True),
                name="roll_of_honour",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.place}. {self.player} in {self.tournament}"


class Bookmark(models.Model):
    """How far the stored places have followed the log and the calendar. There is at most one."""

    change = models.PositiveIntegerField()
    day = models.DateField()

    def __str__(self) -> str:
        return f"Change {self.change} on {self.day}"


class RecordBook(models.Model):
    ladder = models.OneToOneField(Ladder, models.CASCADE, primary_key=True, related_name="+")
    limits = models.JSONField()  # Who has a rank depends on these, which change without a replay.
    records = models.JSONField()
    history = models.JSONField()

    def __str__(self) -> str:
        return f"Records of {self.ladder}"
