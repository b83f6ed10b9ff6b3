"""Following the log after the fact, so that a write pays nothing for what is made of it."""

import logging
from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Max, QuerySet
from django.utils import timezone

from announcing.models import Cursor
from core.locks import write_lock
from ladder.events.base import EVENTS, Event
from ladder.models import Change

logger = logging.getLogger(__name__)

CHANGES_AT_A_TIME = 200
FIRST_LOOK_BACK = timedelta(minutes=10)  # A new site may take games before its worker starts.

Read = Callable[[Sequence[Event]], None]


class Reader(NamedTuple):
    actions: Collection[str]
    read: Read


READERS: dict[str, Reader] = {}
CURSORS: set[str] = set()  # The names of all that follow the whole log.


def log_reader(name: str, *events: type[Event]) -> Callable[[Read], Read]:
    """Marks a function that gets each of these events once, in order, within the write lock.

    One that names no events gets them all.
    """

    def register(read: Read) -> Read:
        READERS[name] = Reader([event.action for event in events] or EVENTS, read)
        CURSORS.add(name)
        return read

    return register


def latest_change() -> int:
    return int(Change.objects.aggregate(pk=Max("pk", default=0))["pk"])


def position_of(name: str) -> int:
    """A reader that is new leaves history alone."""
    if cursor := Cursor.objects.filter(name=name).first():
        return cursor.change
    old = Change.objects.filter(made_at__lt=timezone.now() - FIRST_LOOK_BACK)
    position = old.order_by("-pk").values_list("pk", flat=True).first() or 0
    if latest_change():  # `import_site` needs an empty site to stay empty.
        with write_lock():
            return Cursor.objects.get_or_create(name=name, defaults={"change": position})[0].change
    return position


def move_cursor(name: str, change: int) -> None:
    with write_lock():
        Cursor(name, change).save()


def run_readers() -> None:
    for name, reader in READERS.items():
        try:
            while _is_worth_the_lock(name, reader):
                if _read_some(name, reader) < CHANGES_AT_A_TIME:
                    break
        except Exception:  # It gets the same events next time, and holds up no other.
            logger.exception("The log’s reader “%s” failed", name)


def _is_worth_the_lock(name: str, reader: Reader) -> bool:
    """Merely moving its cursor would keep writers waiting every second."""
    position = position_of(name)
    behind = latest_change() - position
    return behind > CHANGES_AT_A_TIME or (behind > 0 and _unread(reader, position).exists())


def _unread(reader: Reader, position: int) -> QuerySet[Change]:
    return Change.objects.filter(pk__gt=position, action__in=reader.actions).order_by("pk")


def _read_some(name: str, reader: Reader) -> int:
    with write_lock():
        changes = list(_unread(reader, position_of(name))[:CHANGES_AT_A_TIME])
        if changes:
            reader.read([Event.of(change) for change in changes])
        move_cursor(name, changes[-1].pk if len(changes) == CHANGES_AT_A_TIME else latest_change())
    return len(changes)
