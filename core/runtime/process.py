"""Settings of the whole process, for a long life of many small commands."""

import ctypes
import platform
import sys

from threadpoolctl import threadpool_limits

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def prepare_to_serve() -> None:
    # A command wakes the event loop a dozen times, and each time it waits this long for a busy thread.
    sys.setswitchinterval(0.0005)
    # The products are small, and BLAS's helper threads would spin on cores that other commands need.
    threadpool_limits(1, "blas")
    if platform.libc_ver()[0] == "glibc":
        # Or each thread keeps the room of every large array that it has freed, such as an old model's.
        # A list's scratch arrays stay under the threshold: fresh pages would take longer than its sums.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 32 << 20)
