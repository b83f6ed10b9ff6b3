from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

from django.db import connection
from django.utils import timezone
from django.utils.translation import ngettext

from core.bulk import insert_rows
from core.locks import write_lock
from core.refusals import Refusal
from core.versions import bump_version
from ladder.events.base import Event
from ladder.models import Actor, ApiKey, Change, ChangedLadder, Ladder, StaleMark
from ladder.models.change import LONGEST_REASON
from ladder.models.ladder import ladders_numbered
from ladder.replay.scheduling import replay_or_enqueue
from ladder.seasons import store_due_seasons
from players.models import Account


class Journal:
    """What one write did, and from where that leaves each ladder stale."""

    def __init__(self, by: Actor, reason: str) -> None:
        if len(reason) > LONGEST_REASON:
            raise Refusal(
                ngettext(
                    "A reason can have at most %d character.",
                    "A reason can have at most %d characters.",
                    LONGEST_REASON,
                )
                % LONGEST_REASON,
                "reason",
            )
        self.by = by
        self.reason = reason
        self.is_rated_once = False
        self.changes: list[Change] = []
        self.events: list[Event] = []
        self.stale: dict[int, list[datetime | None]] = {}

    def log(self, event: Event, *ladders: Ladder) -> Change:
        return self.log_all([event], *ladders)[0]

    def log_all(self, events: Sequence[Event], *ladders: Ladder) -> list[Change]:
        changes = Change.objects.bulk_create(map(self._entry, events))
        on_ladders = [(change.pk, ladder.pk) for change in changes for ladder in {*ladders}]
        insert_rows(ChangedLadder, ["change_id", "ladder_id"], on_ladders)
        of_players = [
            (change.pk, player_id)
            for change, event in zip(changes, events, strict=True)
            for player_id in {*event.about()}
        ]
        insert_rows(Change.players.through, ["change_id", "player_id"], of_players)
        self.changes += changes
        self.events += events
        return changes

    def _entry(self, event: Event) -> Change:
        details = vars(event).copy()
        return Change(
            action=event.action,
            account=self.by if isinstance(self.by, Account) else None,
            api_key=self.by if isinstance(self.by, ApiKey) else None,
            reason=self.reason,
            game_id=details.pop("game", None),
            details=details,
        )

    def mark_stale(self, ladder: Ladder, since: datetime | None) -> None:
        """Ratings are wrong from `since` onward, or from the very start if it is None."""
        self.stale.setdefault(ladder.pk, []).append(since)


Follower = Callable[[Sequence[Event]], None]
FOLLOWERS: list[Follower] = []
_open_journal: ContextVar[Journal | None] = ContextVar("journal", default=None)


def follower(follow: Follower) -> Follower:
    """Marks a function that keeps derived rows in step, as a write's last part. It may refuse."""
    FOLLOWERS.append(follow)
    return follow


@contextmanager
def _followed(journal: Journal) -> Iterator[None]:
    """A write within another is followed along with that, since half of one may make no sense."""
    outer, token = _open_journal.get(), _open_journal.set(journal)
    try:
        yield
    finally:
        _open_journal.reset(token)
    if outer:
        outer.events += journal.events
    elif journal.events:
        for follow in FOLLOWERS:
            follow(journal.events)


@contextmanager
def changing(
    by: Actor, reason: str = "", *, rated_once: bool = False, privately: bool = False
) -> Iterator[Journal]:
    """The transaction around a write. The last change logged learns who moved.

    With `rated_once`, the writes within it wait for its replay, whose moves they all share.
    `privately` is for a write that no public page shows, and that no follower needs to know of.
    """
    with write_lock():
        journal, outer = Journal(by, reason), _open_journal.get()
        waits_for = outer if outer and outer.is_rated_once else None
        journal.is_rated_once = rated_once or bool(waits_for)
        with _followed(journal):
            yield journal
            change = journal.changes[-1] if journal.changes else None
            if privately:
                journal.events.clear()
            elif change or journal.stale:
                bump_version()
            # Before the followers, or they would read tables as they were before this write.
            stale = ladders_numbered.all(list(journal.stale)) if journal.stale else []
            marks, adapt = [], connection.ops.adapt_datetimefield_value
            for ladder in stale:
                store_due_seasons(ladder)
                times = journal.stale[ladder.pk]
                since = None if None in times else min(filter(None, times))
                marks.append((ladder.pk, adapt(since), change and change.pk, adapt(timezone.now())))
                if waits_for:
                    waits_for.mark_stale(ladder, since)
            insert_rows(StaleMark, ["ladder_id", "since", "change_id", "made_at"], marks)
        if not waits_for:
            replay_or_enqueue(stale)
