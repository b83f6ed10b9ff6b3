"""Numbers that all of a web server's processes see, with no file and no query."""

from mmap import mmap


def shared_integers(count: int) -> memoryview:
    """Call this on import: `up` imports the whole site, and then forks its processes."""
    return memoryview(mmap(-1, 8 * count)).cast("q")
