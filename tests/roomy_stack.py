"""A pytest plugin that gives Python room for its call stack.

CPython keeps frames in blocks of 16 kB, and gives a block back to the system as soon as it is
empty. So each call across the end of a block costs two system calls and a page fault, and with
Django's deep stacks under pytest's, that came to a tenth of a run. A frame that is too large for
such a block gets one of twice its size, and all the frames above it fit into the rest.
"""

import sys

FRAME_SLOTS = 2**17


def pytest_cmdline_main(config):
    """Runs pytest as usual, but from within one large frame."""
    others = config.pluginmanager.subset_hook_caller("pytest_cmdline_main", [sys.modules[__name__]])
    return others(config=config)


pytest_cmdline_main.__code__ = pytest_cmdline_main.__code__.replace(co_stacksize=FRAME_SLOTS)
