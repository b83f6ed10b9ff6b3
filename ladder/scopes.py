from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from ladder.models import Game, Ladder


@dataclass(frozen=True)
class Scope:
    """What one set of ratings is for: a ladder's lifetime. A replay knows a ladder only as this."""

    ladder: Ladder

    @property
    def key(self) -> dict[str, int]:
        """The columns that tell its stored ratings from those of other scopes."""
        return {"ladder_id": self.ladder.pk}

    def games(self, since: datetime | None = None) -> QuerySet[Game]:
        games = Game.objects.counted().filter(ladder=self.ladder)
        return games.filter(played_at__gte=since) if since else games
