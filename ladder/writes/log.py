from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from ladder.models import Actor, ApiKey, Change, Game, Ladder, StaleMark
from ladder.models.change import LONGEST_REASON
from ladder.replay.scheduling import replay_or_wake
from ladder.transactions import writing
from players.models import Account
from players.refusals import Refusal


class Journal:
    """What one write did, and from where that leaves each ladder stale."""

    def __init__(self, by: Actor, reason: str) -> None:
        if len(reason) > LONGEST_REASON:
            raise Refusal(_("A reason can have at most %d characters.") % LONGEST_REASON, "reason")
        self.by = by
        self.reason = reason
        self.changes: list[Change] = []
        self.stale: dict[int, list[datetime | None]] = {}

    def log(
        self, action: str, ladders: list[Ladder], game: Game | None = None, **details: Any
    ) -> Change:
        change = Change.objects.create(
            action=action,
            account=self.by if isinstance(self.by, Account) else None,
            api_key=self.by if isinstance(self.by, ApiKey) else None,
            reason=self.reason,
            game=game,
            details=details,
        )
        links = Change.ladders.through
        links.objects.bulk_create(links(change=change, ladder=ladder) for ladder in ladders)
        self.changes.append(change)
        return change

    def log_about(
        self, action: str, player_ids: Iterable[int], ladders: Iterable[Ladder], **details: Any
    ) -> Change:
        """Logs a change to players, where the log's filter by player finds it."""
        change = self.log(action, list(ladders), **details)
        change.players.add(*player_ids)
        return change

    def mark_stale(self, ladder: Ladder, since: datetime | None) -> None:
        """Ratings are wrong from `since` onward, or from the very start if it is None."""
        self.stale.setdefault(ladder.pk, []).append(since)


@contextmanager
def changing(by: Actor, reason: str = "") -> Iterator[Journal]:
    """The transaction around a write. The last change logged learns who moved."""
    with writing():
        journal = Journal(by, reason)
        yield journal
        change = journal.changes[-1] if journal.changes else None
        for ladder in Ladder.objects.filter(pk__in=journal.stale):
            times = journal.stale[ladder.pk]
            since = None if None in times else min(filter(None, times))
            StaleMark.objects.create(ladder=ladder, since=since, change=change)
            replay_or_wake(ladder)
