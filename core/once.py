"""A double click or a reload acts once.

Put `{% once_token %}` in the form and `@submitted_once` on its view, below
`@login_required`. The view redirects when it has written, and answers otherwise when it has not.
"""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone

from core.locks import write_lock
from core.models import Submission

TOKEN = "once"
REMEMBERED_FOR = timedelta(days=7)


def submitted_once(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if TOKEN not in request.POST:
            return view(request, *args, **kwargs)
        digest = _digest(request)
        with write_lock():
            if earlier := Submission.objects.filter(digest=digest).first():
                return HttpResponseRedirect(earlier.location)
            response = view(request, *args, **kwargs)
            if isinstance(response, HttpResponseRedirect):
                remember_submission(digest, response.url)
        return response

    return guarded


def remember_submission(digest: str, location: str) -> None:
    Submission.objects.filter(made_at__lt=timezone.now() - REMEMBERED_FOR).delete()
    Submission.objects.create(digest=digest, location=location)


def _digest(request: HttpRequest) -> str:
    """Covers all that was typed: after Back, the same token may come with another game."""
    files = [[file.name, file.size] for _name, some in request.FILES.lists() for file in some]
    sent = [request.user.pk, request.path, sorted(request.POST.lists()), *files]
    return hashlib.sha256(json.dumps(sent).encode()).hexdigest()
