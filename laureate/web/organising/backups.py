"""The administrator's way to take a backup off the server."""

from pathlib import Path

from allauth.account.decorators import reauthentication_required
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from laureate.ops.backups.kept import days_kept, fresh_backup, is_overdue, kept_backups
from laureate.web.access import require_administrator
from laureate.web.forms import refusals_as_messages


@login_required
@require_safe
def backups(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    context = {"backups": kept_backups(), "days": days_kept(), "is_overdue": is_overdue()}
    return render(request, "organising/backups.html", context)


@never_cache
@login_required
@require_safe
def download_backup(request: HttpRequest, name: str = "") -> HttpResponseBase:
    """One that is kept, or without a name a fresh one."""
    require_administrator(request)
    response: HttpResponseBase = _download(request, name)
    return response


@reauthentication_required  # type: ignore[untyped-decorator]  # A backup holds password hashes.
def _download(request: HttpRequest, name: str) -> HttpResponseBase:
    if name:
        paths = {backup.path.stem: backup.path for backup in kept_backups()}
        if name not in paths:
            raise Http404
        return _attachment(paths[name])
    with refusals_as_messages(request), fresh_backup() as path:
        return _attachment(path)  # Once open, it outlasts its name.
    return redirect("backups")


def _attachment(path: Path) -> FileResponse:
    return FileResponse(
        path.open("rb"),
        as_attachment=True,
        filename=f"laureate-{path.name}",
        content_type="application/octet-stream",
    )
