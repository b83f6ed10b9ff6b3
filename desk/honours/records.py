"""A ladder's records, as they are stored and as pages show them."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from core.arrays import from_micros
from desk.honours.models import RecordBook
from ladder.models import Ladder
from ladder.ratings.records.feats import Feat
from ladder.ratings.records.history import RecordHistory
from ladder.scopes import Scope
from players.models import Player

MOST_GAMES = 2000  # As many as a reader goes through for itself.


class Record(NamedTuple):
    value: float
    players: list[Player]
    opponents: list[Player]
    at: datetime
    game: int | None

    @property
    def whole(self) -> int:
        return int(self.value)


@dataclass
class Records:
    """Use it within a snapshot, with a ladder that was read in it."""

    ladder: Ladder

    def __post_init__(self) -> None:
        self.limits = [self.ladder.settings[name] for name in ("established_games", "idle_days")]
        self.book = RecordBook.objects.defer("history").filter(ladder=self.ladder).first()
        self.marks = dict(self.ladder.record_marks.values_list("pk", "since"))
        self.can_continue = bool(self.book and self.book.limits == self.limits)

    @property
    def is_stale(self) -> bool:
        return bool(self.marks) or not self.can_continue

    @property
    def since(self) -> datetime | None:
        times = [since for since in self.marks.values() if since]
        return min(times) if self.can_continue and len(times) == len(self.marks) else None

    @cached_property
    def is_far_behind(self) -> bool:
        return self.is_stale and Scope(self.ladder).games(self.since)[MOST_GAMES:].exists()

    @property
    def is_pending(self) -> bool:
        return self.is_far_behind or self.ladder.stale_marks.exists()

    def fresh_book(self) -> RecordBook:
        scope, since = Scope(self.ladder), self.since
        known = RecordHistory.from_json(self.book.history if self.book and since else None)
        history = known.continued(scope, since)
        return RecordBook(
            ladder=self.ladder,
            limits=self.limits,
            records=history.records(scope),
            history=history,
        )

    def standing(self) -> dict[str, Record]:
        """By name, those that anybody holds."""
        book = self.fresh_book() if self.is_stale and not self.is_far_behind else self.book
        feats = {name: Feat._make(feat) for name, feat in book.records.items()} if book else {}
        known = Player.objects.in_bulk(
            pk for feat in feats.values() for pk in feat.players + feat.opponents
        )

        def players(ids: list[int]) -> list[Player]:
            return [known[pk] for pk in ids if pk in known]  # An undone import takes its own.

        return {
            name: Record(value, players(own), players(others), from_micros(at), game or None)
            for name, (value, at, game, own, others) in feats.items()
        }
