"""What the replay writes. All of it can be dropped and rebuilt with `recalculate`.

Times here are microseconds, and binary columns are the arrays of `ladder.replay.histories`.
"""

from django.db import models

from ladder.models.change import Change
from ladder.models.ladder import Ladder
from ladder.models.season import Season
from players.models import Player


class Derived(models.Model):
    # No constraints: a replay publishes what it read, even if a player has gone since.
    ladder = models.ForeignKey(
        Ladder, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    player = models.ForeignKey(
        Player, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )

    class Meta:
        abstract = True


class Standing(Derived):
    """One player's record on one ladder: now, and at the date that movement compares with."""

    now = models.BinaryField()
    earlier = models.BinaryField()
    played_at = models.BigIntegerField()
    # `earlier` holds while that date stays between these two games of the player's.
    earlier_from = models.BigIntegerField()
    earlier_until = models.BigIntegerField()
    stamp = models.BigIntegerField()  # Differs each time the row is written.
    # Copied from `now`, so that an index can count one player's rank.
    rating = models.FloatField(null=True)  # Empty for somebody whom no leaderboard lists.
    games = models.IntegerField(default=0)
    rated_at = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            *(
                models.Index(fields=["ladder", name], name=f"standing_{name}")
                for name in ("played_at", "earlier_from", "earlier_until", "rated_at")
            ),
            models.Index(fields=["ladder", "rating", "games", "rated_at"], name="standing_rank"),
        ]
        constraints = [models.UniqueConstraint(fields=["player", "ladder"], name="one_standing")]

    def __str__(self) -> str:
        return f"{self.player} on {self.ladder}"


class HistoryChunk(Derived):
    """A run of one player's games on one ladder, short enough to be rewritten cheaply."""

    number = models.IntegerField()
    since = models.BigIntegerField()
    until = models.BigIntegerField()  # When the next chunk starts.
    opening = models.BinaryField()  # The player's record before these games.
    meetings = models.BinaryField()
    entries = models.BinaryField()
    seasonal = models.BinaryField(null=True)  # Empty unless one of the games is in a season.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["ladder", "player", "until", "number"], name="chunks_in_order"
            )
        ]

    def __str__(self) -> str:
        return f"{self.player} on {self.ladder}, part {self.number}"


class RatingTotal(models.Model):
    """The `Total` after one game, on a ladder whose formula needs the mean of its ratings."""

    ladder = models.ForeignKey(
        Ladder, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    at = models.BigIntegerField()
    number = models.BigIntegerField()  # The game's place in the order of rating, from 1.
    game = models.IntegerField()
    ratings = models.FloatField()
    veterans = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ladder", "at", "number"], name="totals_in_order")
        ]

    def __str__(self) -> str:
        return f"Total of {self.ladder} after game {self.game}"


class DerivedForSeason(models.Model):
    ladder = models.ForeignKey(
        Ladder, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    season = models.ForeignKey(
        Season, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    ends_at = models.BigIntegerField()  # By this a replay finds it, even if the season has gone.

    class Meta:
        abstract = True


class SeasonChunk(DerivedForSeason):
    """The lines of a season's table for one range of player ids, so a new game rewrites few."""

    number = models.IntegerField()
    lines = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["ladder", "number", "ends_at"], name="seasons_of_players")]
        constraints = [models.UniqueConstraint(fields=["season", "number"], name="season_chunks")]

    def __str__(self) -> str:
        return f"{self.season}, part {self.number}"


class SeasonRanking(DerivedForSeason):
    """The scores of all who have a rank in a season: enough to tell anybody's place."""

    stamp = models.BigIntegerField()  # Differs each time any of the season's rows is written.
    scores = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["ladder", "ends_at"], name="rankings_by_end")]
        constraints = [models.UniqueConstraint(fields=["season"], name="one_season_ranking")]

    def __str__(self) -> str:
        return f"Ranking of {self.season}"


class StaleMark(models.Model):
    """A note, made along with a change to the record, of where a replay has to start."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="stale_marks")
    since = models.DateTimeField(null=True)  # Empty for the very beginning.
    change = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="stale_marks")
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.ladder} since {self.since}"


class RecordMark(models.Model):
    """A replay's note of the time from which its ladder's records have to be read again."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="record_marks")
    since = models.DateTimeField(null=True)  # Empty for the very beginning.

    def __str__(self) -> str:
        return f"Records of {self.ladder} since {self.since}"
