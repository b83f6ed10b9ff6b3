"""Stores the places and records that have changed. A worker does this every few seconds."""

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from core.bulk import batched, id_list
from core.locks import exclusive, snapshot, write_lock
from core.versions import bump_version
from desk.honours.models import Bookmark, FinalPlace
from desk.honours.places import is_quick_to_work_out, places_in
from desk.honours.records import Records
from desk.honours.staleness import current_bookmark, is_up_to_date, stale_tournaments
from ladder.models import Ladder, RecordMark
from players.models import Club
from tournaments.models import Tournament

TOURNAMENTS_AT_A_TIME = 50

# Sent with some tournaments' new `places`, unless all are being worked out afresh.
places_changed = Signal()


def refresh_honours(*, wait: bool = False) -> None:
    """What changes meanwhile lies past the bookmark, or has its own mark, for the next time."""
    with exclusive("honours", wait=wait) as acquired, timezone.override(Club.current().zone):
        if acquired:
            _refresh_tournaments()
            for pk in Ladder.objects.values_list("pk", flat=True):
                _refresh_records(pk)


def forget_honours() -> None:
    """Has every place worked out afresh. Until then, pages show those that are stored."""
    with exclusive("honours", wait=True):
        Bookmark.objects.all().delete()


def _refresh_tournaments() -> None:
    with snapshot():
        stored, now = Bookmark.objects.first(), current_bookmark()
        if stored and (stored.change, stored.day) == (now.change, now.day):
            return
        stale = (
            Tournament.objects.none() if is_up_to_date(stored) else stale_tournaments(stored, now)
        )
        ids = list(stale.order_by("-ends_on").values_list("pk", flat=True))
        was_pending = not is_quick_to_work_out(stale)
    for some in batched(ids, TOURNAMENTS_AT_A_TIME):
        with snapshot():
            tournaments = Tournament.objects.filter(pk__in=some).select_related("ladder")
            places = [place for each in tournaments for place in places_in(each)]
        with write_lock():
            FinalPlace.objects.filter(tournament__in=some).delete()
            FinalPlace.objects.bulk_create(places)
            if stored:
                places_changed.send(None, places=places)
    with transaction.atomic():
        now.save()
        if was_pending:  # Otherwise pages have shown the same all along.
            bump_version("honours")


def _refresh_records(ladder_id: int) -> None:
    with snapshot():
        records = Records(Ladder.objects.get(pk=ladder_id))
        if not records.is_stale:
            return
        book, was_pending = records.fresh_book(), records.is_far_behind
    with transaction.atomic():
        book.save()
        RecordMark.objects.filter(pk__in=id_list(records.marks)).delete()
        if was_pending:
            bump_version("honours")
