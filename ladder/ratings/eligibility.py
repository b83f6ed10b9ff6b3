"""Who has a rank, and who has a tier."""

from typing import NamedTuple, Self

import numpy as np

from core.arrays import DAY, NEVER, Flags, Ints, Packed
from ladder.models import Ladder
from ladder.models.ladder import Tier
from ladder.replay.histories import is_listed

RANKED, PROVISIONAL, IDLE, UNLISTED = range(4)  # In the order in which they are listed.


class Eligibility(NamedTuple):
    established_games: int
    idle_days: int  # 0 if nobody is ever idle.

    @classmethod
    def of(cls, ladder: Ladder) -> Self:
        return cls(ladder.settings["established_games"], ladder.settings["idle_days"])

    def is_established(self, records: Packed) -> Flags:
        """These players have a tier, and a rank unless they are idle."""
        return is_listed(records) & (records["games"] >= self.established_games)

    def idle_before(self, latest: int) -> int:
        """Whoever was last rated before this is idle, if the ladder last was at `latest`."""
        return max(latest - self.idle_days * DAY if self.idle_days else NEVER, NEVER + 1)

    def groups(self, records: Packed, latest: int) -> Ints:
        groups = np.where(self.is_established(records), RANKED, PROVISIONAL)
        rated_at = records["rated_at"]
        groups[(rated_at != NEVER) & (rated_at < self.idle_before(latest))] = IDLE
        groups[~is_listed(records)] = UNLISTED
        return groups


def tiers_of(ladder: Ladder, records: Packed) -> list[Tier | None]:
    pairs = zip(records["rating"], Eligibility.of(ladder).is_established(records), strict=True)
    return [ladder.tier_at(rating) if has_tier else None for rating, has_tier in pairs]
