"""Who replays: the request itself when little follows a change, and otherwise a worker."""

import logging
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from core.enqueueing import enqueue
from core.locks import exclusive, snapshot
from core.prepared import prepared
from core.versions import bump_version
from ladder.kinds.checks import EARLIEST
from ladder.models import Game, Ladder, Seat, StaleMark
from ladder.replay import engine

logger = logging.getLogger(__name__)

MOST_SEATS_IN_A_REQUEST = 2000
FEW_LADDERS = 10  # A write that reaches more leaves them to a worker, and lets go of the lock.
PAUSE_AFTER_FAILURE = timedelta(seconds=30)
CUT_OFF = "The replay was cut off. If its worker keeps being killed, suspect a lack of memory."


def replay_or_enqueue(ladders: Sequence[Ladder]) -> None:
    """Call this in the transaction that marked the ladders stale."""
    are_few = len(ladders) <= FEW_LADDERS
    for ladder in ladders:
        if ladder.formula.can_refuse_in_replay or (are_few and _is_short(ladder)):
            _held.rows(ladder.pk)
            engine.publish(engine.compute(engine.read(ladder.pk)))
        elif are_few:
            enqueue("ladder.tasks.replay", ladder.pk)
    if not are_few:
        enqueue("ladder.tasks.replay_all")


@prepared
def _held(ladder_id: int) -> QuerySet[Ladder, Any]:
    """Holding the row keeps a worker from publishing between the replay's reads."""
    return Ladder.objects.filter(pk=ladder_id).select_for_update(no_key=True).values_list("pk")


def _is_short(ladder: Ladder) -> bool:
    since = engine.stale_since(engine.marks_of.all(ladder.pk))
    if since is None and ladder.game_count > MOST_SEATS_IN_A_REQUEST:
        return False  # Even if the games are gone, their histories are many.
    return not _seat_beyond.rows(ladder.pk, since or EARLIEST, most=MOST_SEATS_IN_A_REQUEST)


@prepared
def _seat_beyond(ladder_id: int, since: datetime, *, most: int) -> QuerySet[Seat, Any]:
    games = Game.objects.counted().filter(ladder=ladder_id, played_at__gte=since)
    latest = games.order_by("-played_at")[: most // 2 + 1].values("pk")
    return Seat.objects.filter(game__in=latest).order_by().values_list("pk")[most : most + 1]


def stale_ladders() -> QuerySet[Ladder]:
    return Ladder.objects.filter(Exists(StaleMark.objects.filter(ladder=OuterRef("pk"))))


def due_ladders() -> QuerySet[Ladder]:
    return stale_ladders().filter(Q(retry_at=None) | Q(retry_at__lte=timezone.now()))


def catch_up(ladder_id: int, *, wait: bool = True) -> None:
    """Replays until the ladder is current. Without `wait`, leaves it to whoever is at it."""
    with exclusive(f"ladder-{ladder_id}", wait=wait) as acquired:
        while acquired and StaleMark.objects.filter(ladder=ladder_id).exists():
            _note_attempt(ladder_id)
            started = time.perf_counter()
            with snapshot():
                inputs = engine.read(ladder_id)
            slug = inputs.scope.ladder.slug
            if engine.publish(engine.compute(inputs)):
                games, seconds = len(inputs.played), time.perf_counter() - started
                logger.info("Rated %d games on %s in %.2f s", games, slug, seconds)


def _note_attempt(ladder_id: int) -> None:
    """A killed process reports nothing, so each try leaves a `retry_at` for publishing to clear."""
    ladder, now = stale_ladders().filter(pk=ladder_id), timezone.now()
    if not ladder.filter(retry_at=None).update(retry_at=now):
        ladder.update(retry_at=now + PAUSE_AFTER_FAILURE)
        ladder.filter(failure="").update(failure=CUT_OFF)


def catch_up_or_note_failure(ladder_id: int) -> None:
    """A ladder that keeps failing pauses between tries, so that it holds up no other."""
    if not due_ladders().filter(pk=ladder_id).exists():
        return
    try:
        catch_up(ladder_id, wait=False)
    except Exception as error:
        # If the database is away, this fails too, and the ladder is not blamed.
        Ladder.objects.filter(pk=ladder_id).update(
            failure=f"{type(error).__name__}: {error}",
            retry_at=timezone.now() + PAUSE_AFTER_FAILURE,
        )
        raise


def recalculate(ladder: Ladder) -> None:
    """Replays from the first game."""
    with transaction.atomic():
        StaleMark.objects.create(ladder=ladder, since=None)
        bump_version(f"ratings-{ladder.pk}")  # Pages now say that ratings are pending.
    catch_up(ladder.pk)
