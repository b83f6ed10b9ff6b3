"""Telling a disk that is full, or closed to writing, from other failures."""

import errno
import shutil
from enum import StrEnum
from tempfile import TemporaryFile

from django.conf import settings
from django.utils.translation import gettext as _

LEAST_ROOM = 5 * 2**20  # SQLite's log alone takes four megabytes.


class DiskFault(StrEnum):
    FULL = "disk_full"
    UNWRITABLE = "disk_unwritable"

    @property
    def message(self) -> str:
        if self is DiskFault.FULL:
            return _("The site’s disk is full, so nothing more can be saved.")
        return _("The site cannot write to its disk, so nothing more can be saved.")


# The system's error numbers, SQLite's error names and PostgreSQL's SQLSTATE.
CODE_ATTRIBUTES = ("errno", "sqlite_errorname", "sqlstate")
FAULTS: dict[object, DiskFault] = {
    errno.ENOSPC: DiskFault.FULL,
    errno.EDQUOT: DiskFault.FULL,
    errno.EFBIG: DiskFault.FULL,
    errno.EROFS: DiskFault.UNWRITABLE,
    "SQLITE_FULL": DiskFault.FULL,
    "SQLITE_IOERR_SHMSIZE": DiskFault.FULL,
    "SQLITE_IOERR_WRITE": DiskFault.UNWRITABLE,
    "SQLITE_READONLY": DiskFault.UNWRITABLE,
    "53100": DiskFault.FULL,
}


def fault_behind(error: BaseException | None) -> DiskFault | None:
    """Looks at the errors that led to this one too, because cleaning up may fail in its turn."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        for attribute in CODE_ATTRIBUTES:
            if fault := FAULTS.get(getattr(error, attribute, None)):
                return fault
        error = error.__cause__ or error.__context__
    return None


def has_room_for(size: int) -> bool:
    return shutil.disk_usage(settings.DATA_DIR).free >= size + LEAST_ROOM


def fault_of_data_folder() -> DiskFault | None:
    try:
        with TemporaryFile(dir=settings.DATA_DIR, buffering=0) as file:
            file.write(b"?")  # The free space shows neither a quota nor a lack of rights.
    except OSError as error:
        return fault_behind(error) or DiskFault.UNWRITABLE
    return None if has_room_for(0) else DiskFault.FULL
