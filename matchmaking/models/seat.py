from django.db import models

from ladder.actions.naming import seat_for
from ladder.kinds.drafts import SeatDraft
from players.models import Player

LONGEST_OBJECTION = 300


class ReportedSeat(models.Model):
    """One player of a group's match, as its reporter tells it or the queue has seated them.

    A merge can seat a player twice. The game's checks then refuse it until somebody corrects it.
    """

    match = models.ForeignKey("Match", models.CASCADE, related_name="seats")
    player = models.ForeignKey(Player, models.CASCADE, related_name="reported_seats")
    position = models.SmallIntegerField()
    side = models.SmallIntegerField()
    details = models.JSONField(default=dict)  # The kind's seat fields, as they were typed.
    objection = models.CharField(max_length=LONGEST_OBJECTION, blank=True)
    is_news = models.BooleanField(default=False)  # Whether they have yet to read a ruling.

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return str(self.player)

    def as_draft(self) -> SeatDraft:
        return seat_for(self.player.main_name, side=self.side, **self.details)
