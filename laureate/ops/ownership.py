"""A command run as root must leave nothing in the data folder that the site's user cannot use."""

import ctypes
import os
import sys
from pathlib import Path

# From <linux/prctl.h> and <linux/securebits.h>.
PR_SET_SECUREBITS = 28
SECBIT_NO_SETUID_FIXUP = 1 << 2


def make_files_as_owner_of(folder: Path) -> None:
    """From now on, what root makes belongs to the site's user, whichever library makes it.

    Root keeps its rights, since the files that a command is given may be root's alone.
    """
    if sys.platform != "linux" or os.geteuid() != 0 or not (owner := _owner(folder)):
        return
    libc = ctypes.CDLL(None)
    if libc.prctl(PR_SET_SECUREBITS, ctypes.c_ulong(SECBIT_NO_SETUID_FIXUP)) == 0:
        sys.dont_write_bytecode = True  # Or the site's user could change code that root runs.
        libc.setfsgid(owner.st_gid)
        libc.setfsuid(owner.st_uid)


def _owner(folder: Path) -> os.stat_result | None:
    """A folder that is yet to be made goes by its parent. One of root's goes by what it holds."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    signs = (nearest, folder / "laureate.sqlite3", folder / "secret_key")
    return next((path.stat() for path in signs if path.exists() and path.stat().st_uid), None)
