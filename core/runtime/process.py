"""Settings of the whole process, for a long life of many small commands."""

import ctypes
import platform
import sys

from threadpoolctl import threadpool_limits

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from its malloc.h


def prepare_to_serve() -> None:
    # A command wakes the event loop a dozen times, and each time it waits this long for a busy thread.
    sys.setswitchinterval(0.0005)
    # The products are small, and BLAS's helper threads would spin on cores that other commands need.
    threadpool_limits(1, "blas")
    if _GLIBC:
        # A list's scratch arrays are reused, since fresh pages take longer than its sums. Threads share them.
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 32 << 20)
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Give the system the room of what has been freed, such as an old model."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
