from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from ladder.models import Game, Ladder, Season


@dataclass(frozen=True)
class Scope:
    """What one set of ratings is for: a ladder's lifetime, or one of its seasons."""

    ladder: Ladder
    season: Season | None = None

    @property
    def key(self) -> dict[str, int]:
        """The columns that find its histories. A season's are stored within the lifetime's."""
        return {"ladder_id": self.ladder.pk}

    def games(self, since: datetime | None = None) -> QuerySet[Game]:
        games = Game.objects.counted().filter(ladder=self.ladder)
        if season := self.season:
            games = games.filter(played_at__gte=season.starts_at, played_at__lt=season.ends_at)
        return games.filter(played_at__gte=since) if since else games
