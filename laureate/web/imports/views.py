from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from core.models import Job
from core.refusals import Refusal
from core.words import counted
from desk.imports import findings
from desk.imports.answers import Answers
from desk.imports.models import Upload
from desk.imports.previews import Preview
from desk.imports.readers import limits
from desk.imports.uploads import discard, keep_upload, start_import, start_preview
from ladder.models import Change
from laureate.web.access import account_of, organised_ladder
from laureate.web.imports.forms import AnswersForm, UploadForm


@login_required
def choose_file(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            upload = keep_upload(ladder, account_of(request), form.content())
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            job = start_preview(upload, Answers())
            if not job.error:
                return redirect(job)
            form.add_error(None, job.error)
    context = {
        "ladder": ladder,
        "form": form,
        "megabytes": limits.LARGEST_FILE // limits.MEGABYTE,
        "rows": counted(limits.MOST_ROWS),
        "columns": limits.MOST_COLUMNS,
    }
    return render(request, "imports/choose.html", context)


@never_cache  # Back then shows the preview as it is now.
@login_required
def look_over(request: HttpRequest, slug: str, pk: UUID) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    upload = Upload.objects.filter(pk=pk, ladder=ladder, owner=account_of(request)).first()
    if upload is None:
        messages.info(request, _("That file has been imported or deleted. Choose one to go on."))
        return redirect("import", slug)
    if upload.job and upload.job.state == Job.State.WAITING:
        return redirect(upload.job)
    if "cancel" in request.POST:
        discard(upload)
        messages.info(request, _("The file is deleted, and nothing was imported."))
        return redirect("import", slug)

    if request.POST.get("preview", str(upload.job_id)) != str(upload.job_id):
        # Its answers are numbered, and would be taken for those of other questions.
        messages.warning(request, _("That page was out of date. This is the latest preview."))
        return redirect(upload)

    shown = Preview(**upload.preview)
    form = AnswersForm(request.POST or None, shown, Answers(**upload.answers), ladder.kind)
    if form.is_valid():
        answers = form.answers()
        if "import" not in request.POST or shown.asks or form.reads_differently():
            return redirect(start_preview(upload, answers))
        if not shown.counts.get(findings.BAD) or answers.skip_invalid:
            return redirect(start_import(upload, answers))
        form.add_error("skip_invalid", _("Tick this, or fix the rows and upload the file again."))
    context = {
        "ladder": ladder,
        "upload": upload,
        "shown": shown,
        "form": form,
        "additions": findings.additions(shown.counts),
        "omissions": findings.omissions(shown.counts),
        "findings": [
            (category, title, shown.counts[category], shown.findings[category])
            for category, title in findings.titles().items()
            if category in shown.findings
        ],
    }
    return render(request, "imports/preview.html", context)


@login_required
def done(request: HttpRequest, slug: str, pk: UUID) -> HttpResponse:
    ladder = organised_ladder(request, slug)
    job = get_object_or_404(Job, pk=pk, ladder=ladder, result__has_key="counts")
    context = {
        "ladder": ladder,
        "outcome": findings.outcome(job.result["counts"]),
        "change": Change.objects.filter(pk=job.result["change"] or 0).first(),
    }
    return render(request, "imports/done.html", context)
