"""Locks on files, which the system takes back from a process that is killed."""

import fcntl
import os
import time
from io import FileIO
from pathlib import Path
from threading import Thread


def open_lock(path: Path) -> FileIO:
    """Closing the file lets go. Locking needs no right to write, so none is asked for."""
    return FileIO(os.open(path, os.O_RDONLY | os.O_CREAT, 0o644))


def try_lock(file: FileIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def wait_for_lock(file: FileIO) -> None:
    fcntl.flock(file, fcntl.LOCK_EX)


def lock_by(file: FileIO, deadline: float) -> bool:
    """Whether the lock came by that time of `time.monotonic`. If not, close the file."""
    if try_lock(file):
        return True

    # flock cannot time out, so a thread waits. Its copy shares the lock with `file`.
    def wait(copy: FileIO) -> None:
        with copy:
            wait_for_lock(copy)

    waiter = Thread(target=wait, args=[FileIO(os.dup(file.fileno()))], daemon=True)
    waiter.start()
    waiter.join(deadline - time.monotonic())
    return try_lock(file)


def lock_in_turn(path: Path, seconds: float) -> FileIO:
    """The locked file, once those who asked earlier have had it. Raises `TimeoutError`.

    The next in line holds a second lock. Without it, whoever lets go and asks again would win
    before the others had woken up.
    """
    deadline, file = time.monotonic() + seconds, open_lock(path)
    try:
        with open_lock(path.with_name(f"{path.name}-next")) as next_in_line:
            wait_for_lock(next_in_line)  # Those ahead give up before this one's deadline.
            if not lock_by(file, deadline):
                raise TimeoutError
    except BaseException:
        file.close()
        raise
    return file
