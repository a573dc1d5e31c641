"""Python and the C library, set up for a process that runs for months and answers many at once."""

import ctypes
import gc
import platform
import sys

import structlog

from turnpost.settings import MEGABYTE

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def tune() -> None:
    """Call it once everything is imported, and the log is set up."""
    structlog.configure(cache_logger_on_first_use=True)
    # Rules run in threads. The event loop waits this long for the GIL after each call to the
    # system, and an answer takes several.
    sys.setswitchinterval(0.0002)
    # A full collection stops every thread, mostly to look at what was imported.
    gc.collect()
    gc.freeze()
    gc.set_threshold(5000)  # or a large turn sets off several
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread that has written a large mail keeps the room for one.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 3 * MEGABYTE)
        mallopt(_M_TRIM_THRESHOLD, 4 * MEGABYTE)
