from collections.abc import Iterable

from django.db import models

from ladder.kinds.drafts import GameDraft, seats_of
from ladder.kinds.fields import PICK
from ladder.models.ladder import Ladder
from players.spelling import loose_key

MOST_LOOKED_UP = 1000  # SQLite limits the values in a query.


class PickQuerySet(models.QuerySet["Pick"]):
    def note(self, ladder: Ladder, drafts: Iterable[GameDraft]) -> None:
        """Gives new spellings their rows. Call this within `write_lock`, when storing seats."""
        if texts := {seat.pick for seat in seats_of(drafts) if seat.pick}:
            known = self.filter(ladder=ladder).values_list("text", flat=True)
            if len(texts) <= MOST_LOOKED_UP:
                known = known.filter(text__in=texts)
            new = sorted(texts.difference(known))
            rows = [Pick(ladder=ladder, text=text, key=loose_key(text)) for text in new]
            Pick.objects.bulk_create(rows)


class Pick(models.Model):
    """One spelling of a pick on one ladder. Histories hold its id, since they cannot hold text."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="picks", db_index=False)
    text = models.CharField(max_length=PICK.longest)
    key = models.TextField()  # Spellings with the same key are one pick.

    # Only the replay writes these.
    played = models.IntegerField(default=0)  # Rated or not.
    wins = models.IntegerField(default=0)
    draws = models.IntegerField(default=0)
    losses = models.IntegerField(default=0)

    objects = PickQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ladder", "text"], name="pick_once")]

    def __str__(self) -> str:
        return self.text
