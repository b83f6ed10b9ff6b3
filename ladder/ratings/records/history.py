"""A ladder's records with their whole past, so that they can be carried on from any time."""

from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple, Self

import numpy as np

from core.arrays import DAY, FOREVER, NEVER, to_micros
from ladder.ratings.rankings import current_ranking
from ladder.ratings.records.feats import Feat, RatedSeats
from ladder.ratings.records.reigns import Reign, reigns_through
from ladder.scopes import Scope

FEATS = {
    "highest_rating": RatedSeats.highest_ratings,
    "longest_run": RatedSeats.longest_runs,
    "biggest_upset": RatedSeats.biggest_upsets,
}
NUMBER_ONE = "longest_at_number_one"


class RecordHistory(NamedTuple):
    feats: dict[str, list[Feat]]  # Each record, every time that it was broken.
    reigns: list[Reign]

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        feats, reigns = stored or ({name: [] for name in FEATS}, [])
        return cls(
            {name: list(map(Feat._make, feats[name])) for name in FEATS},
            list(map(Reign._make, reigns)),
        )

    def continued(self, scope: Scope, since: datetime | None) -> "RecordHistory":
        """With all from `since` on read afresh. Call this within a snapshot."""
        seats, feats = RatedSeats(scope, to_micros(since) if since else NEVER), {}
        for name, find in FEATS.items():
            kept = [feat for feat in self.feats[name] if feat.at < seats.cut]
            feats[name] = kept + find(seats, kept[-1].value if kept else -np.inf)
        return RecordHistory(feats, reigns_through(seats, self.reigns))

    def records(self, scope: Scope) -> dict[str, Feat]:
        """Those that stand. Time at number one is in days, up to the latest rated game."""
        records = {name: feats[-1] for name, feats in self.feats.items() if feats}
        latest = int(current_ranking(scope).now["rated_at"].max(initial=NEVER))
        totals: Counter[int] = Counter()
        for player, since, until in self.reigns:
            totals[player] += (latest if until == FOREVER else until) - since
        if longest := max(totals.values(), default=0):
            holders = [player for player, total in totals.items() if total == longest]
            until = max(reign.until for reign in self.reigns if reign.player in holders)
            records[NUMBER_ONE] = Feat(longest / DAY, min(until, latest), 0, holders, [])
        return records
