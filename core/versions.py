"""One number that rises whenever anything changes that a public page shows."""

import secrets
from typing import Any

from django.db.models import F, Func, QuerySet

from core.models import Revision
from core.prepared import prepared, prepared_update

LONGEST_STEP = 2**30


def site_version() -> int:
    [(total,)] = _total.rows()
    return int(total or 0)


@prepared
def _total() -> QuerySet[Revision, Any]:
    return Revision.objects.values_list(Func("number", function="SUM"))


def bump_version(part: str = "record") -> None:
    """Call this in the transaction that changes something, as the log and the replay do.

    Whatever writes outside `write_lock` names a part of its own, and so waits for nobody.
    The step is random, so that a restored backup does not repeat versions that caches still hold.
    """
    step = 1 + secrets.randbelow(LONGEST_STEP)
    if not _raise.run(part, step):
        Revision.objects.create(part=part, number=step)


@prepared_update
def _raise(part: str, step: int) -> tuple[QuerySet[Revision], dict[str, Any]]:
    return Revision.objects.filter(part=part), {"number": F("number") + step}
