"""`Idempotency-Key`: a write that is sent again is answered again, and not done again."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.request import Request

from core.refusals import Conflict, Refusal
from ladder.models import ApiKey
from laureate.api.mentions import with_names, without_names
from laureate.api.models import StoredReply

HEADER = "Idempotency-Key"
LONGEST_KEY = 255
KEPT_FOR = timedelta(days=7)


def once(request: Request, api_key: ApiKey, write: Callable[[], Any]) -> tuple[Any, bool]:
    """The reply, and whether it is a stored one. A refused write stores nothing.

    Call this within `write_lock`: simultaneous retries then wait their turn, and find the reply.
    """
    key = request.headers.get(HEADER)
    if not key:
        return write(), False
    if len(key) > LONGEST_KEY:
        raise Refusal(_("This can have at most %d characters.") % LONGEST_KEY, HEADER)

    StoredReply.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()
    identity = {"api_key": api_key, "idempotency_key": _digest(key)}
    asked = _digest([request.method, request.get_full_path(), request.data])
    if stored := StoredReply.objects.filter(**identity).first():
        if stored.request != asked:
            raise Conflict(_("This key has already been used for a different request."), HEADER)
        return with_names(stored.body), True
    reply = write()
    StoredReply.objects.create(**identity, request=asked, body=without_names(reply))
    return reply, False


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
