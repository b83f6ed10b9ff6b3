"""A file's way through the page: kept, previewed, imported, and deleted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.core.files import File
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from core.disk import has_room_for
from core.jobs import job_called, run_job, start_job
from core.locks import write_lock
from core.models import Job
from core.refusals import Refusal
from desk.imports import upload_files
from desk.imports.answers import Answers
from desk.imports.models import Upload
from desk.imports.planning.plans import Plan, without_collector
from desk.imports.previews import Preview, carry_out, preview
from desk.imports.readers import sheets
from desk.imports.storing.storing import importing
from ladder.access import may_organise
from ladder.models import Ladder
from ladder.replay.scheduling import catch_up
from players.models import Account
from players.spelling import UNSTORABLE

KEPT_FOR = timedelta(hours=1)
COPIES = 2  # One in the database, and one to work on.
QUICK_GAMES = 5000  # A preview replays the whole ladder.


def keep_upload(ladder: Ladder, owner: Account, files: Sequence[File[bytes]]) -> Upload:
    # SQLite would keep the room that it took, even if the file then failed to fit.
    if not has_room_for(COPIES * sum(file.size for file in files)):
        raise Refusal(_("The site’s disk is too full for this file. Tell the administrator."))
    name, *further = (UNSTORABLE.sub("", str(file.name))[-100:] for file in files)
    upload = Upload.objects.create(ladder=ladder, owner=owner, name=name, further_names=further)
    upload_files.store_files(upload, files)
    return upload


def discard(upload: Upload) -> None:
    upload_files.remove_copies(upload)
    Upload.objects.filter(pk=upload.pk).delete()


def discard_abandoned() -> None:
    limit = timezone.now() - KEPT_FOR
    over = Upload.objects.filter(Q(touched_at__lt=limit) | Q(job__state=Job.State.FAILED))
    for upload in over.exclude(job__state=Job.State.WAITING):
        discard(upload)
    upload_files.remove_stray_copies(older_than=limit)


def start_preview(upload: Upload, answers: Answers) -> Job:
    return _start(upload, answers, "import.preview", _("Reading the file"), _is_quick(upload))


def start_import(upload: Upload, answers: Answers) -> Job:
    with importing(wait=False) as is_free:
        at_once = is_free and _is_quick(upload)
    return _start(upload, answers, "import.run", _("Importing the file"), at_once)


def _is_quick(upload: Upload) -> bool:
    most_bytes = sheets.QUICK_BYTES * len(upload.names)
    if upload.ladder.game_count > QUICK_GAMES or upload_files.size_of(upload) > most_bytes:
        return False
    with upload_files.working_copies(upload) as sources:
        return all(sheets.is_quick_to_read(source.path) for source in sources)


def _start(upload: Upload, answers: Answers, work: str, title: str, at_once: bool) -> Job:
    """A small file needs no worker, and its user no progress bar."""
    with write_lock():
        latest = Upload.objects.filter(pk=upload.pk).values("job")
        if running := Job.objects.filter(pk__in=latest, state=Job.State.WAITING).first():
            return running  # A second click.
        job = start_job(work, title, owner=upload.owner, ladder=upload.ladder, pk=str(upload.pk))
        changes = {"job": job, "answers": asdict(answers), "touched_at": timezone.now()}
        Upload.objects.filter(pk=upload.pk).update(**changes)
    if at_once:
        run_job(str(job.pk))
        job.refresh_from_db()
    return job


@contextmanager
def _plan(upload: Upload) -> Iterator[Plan]:
    if not may_organise(upload.owner, upload.ladder):
        raise Refusal(_("Only the organisers of %s can do this.") % upload.ladder)
    with upload_files.working_copies(upload) as sources:
        yield Plan(upload.ladder, sources, Answers(**upload.answers), upload.owner)


def _upload(pk: str) -> Upload:
    upload = Upload.objects.filter(pk=pk).first()
    if upload is None:
        raise Refusal(_("The file is no longer here. If its games are missing, upload it again."))
    return upload


@job_called("import.preview")
def make_preview(job: Job, pk: str) -> dict[str, Any]:
    upload = _upload(pk)
    with without_collector(), _plan(upload) as plan:
        shown = preview(plan, job.set_progress)
    if shown.obstacle and not shown.asks and not shown.tables:
        discard(upload)
        raise Refusal(shown.obstacle)
    return _show(upload, shown)


@job_called("import.run")
def run_import(job: Job, pk: str) -> dict[str, Any]:
    """Safe to repeat: a second run clears away half an import, and recognises a whole one."""
    upload = _upload(pk)
    job.set_progress(_("Waiting for another import to finish"))
    with importing(), without_collector(), _plan(upload) as plan:
        shown = carry_out(plan, job.set_progress, Preview(**upload.preview))
    if shown.obstacle:  # Nothing is stored, and the preview says why.
        return _show(upload, shown)
    job.set_progress(_("Rating the games"), 9, 10)
    catch_up(upload.ladder_id, wait=False)
    discard(upload)
    url = reverse("import_done", args=[upload.ladder.slug, job.pk])
    return {"url": url, "counts": shown.counts, "change": shown.change}


def _show(upload: Upload, shown: Preview) -> dict[str, Any]:
    Upload.objects.filter(pk=upload.pk).update(preview=asdict(shown), touched_at=timezone.now())
    return {"url": upload.get_absolute_url()}
