"""Failures that lie with the disk or the database, and pass once the owner has seen to them."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, OperationalError
from django.utils.translation import gettext as _

from core.disk import DiskFault, fault_behind, fault_of_data_folder
from laureate.ops.shared_memory import shared_integers

SECONDS_REMEMBERED = 60
UNUSABLE_FOLDER = "The data folder cannot be used (%s). LAUREATE_DATA_DIR names another."
SIGNS_OF_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

# The database's disk may be another than the data folder's, and then only its refusals tell.
last_refusals = {fault: shared_integers(1) for fault in DiskFault}


def explain_outage(error: BaseException | None) -> str:
    """What to tell whoever met this error, or nothing if it is no outage. `/health/` learns it."""
    if fault := fault_behind(error):
        if isinstance(error, DatabaseError) and not fault_of_data_folder():
            last_refusals[fault][0] = int(time.time())
        return fault.message
    if isinstance(error, OperationalError):
        return _("The database is away. Try again shortly.")
    return ""


def current_disk_fault() -> DiskFault | None:
    for fault, (refused_at,) in last_refusals.items():
        if time.time() - refused_at < SECONDS_REMEMBERED:
            return fault
    return fault_of_data_folder()


@contextmanager
def exiting_on_outage() -> Iterator[None]:
    """Ends a command with a sentence in place of a traceback."""
    try:
        yield
    except (OSError, DatabaseError) as error:
        if fault_behind(error) is DiskFault.FULL:
            sys.exit(f"The disk is full ({error}). Make room, and try again.")
        if getattr(error.__cause__, "sqlite_errorname", "").startswith(SIGNS_OF_DAMAGE):
            sys.exit(
                f"The database is damaged ({error}). Move the data folder aside, and run restore "
                "with a backup. The site keeps its own in that folder, under backups/."
            )
        if isinstance(error, OperationalError):
            sys.exit(f"The database cannot be used: {error}")
        if Path(str(getattr(error, "filename", ""))).is_relative_to(settings.DATA_DIR):
            sys.exit(UNUSABLE_FOLDER % error)
        raise
