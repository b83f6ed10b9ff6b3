"""One number that rises whenever anything changes that a public page shows."""

from django.db.models import F, Sum

from core.models import Revision


def site_version() -> int:
    return int(Revision.objects.aggregate(sum=Sum("number", default=0))["sum"])


def bump_version(part: str = "record") -> None:
    """Call this in the transaction that changes something, as the log and the replay do.

    Whatever writes outside `write_lock` names a part of its own, and so waits for nobody.
    """
    if not Revision.objects.filter(part=part).update(number=F("number") + 1):
        Revision.objects.create(part=part)
