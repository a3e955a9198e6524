"""Settings for a process that Fenlei has to itself. The plugin leaves a host's alone."""

import asyncio
import ctypes
import gc
import platform
import sys

_TRIM_SECONDS = 5
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def tune_process() -> None:
    """Call it before the large libraries are imported, which then load faster too."""
    # Imports learn in a thread, which may not keep an answer waiting.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread, for a quarter of a second at 100,000 examples.
    gc.set_threshold(2_000, 10, 100)
    if _has_glibc():  # With one heap, each thread can reuse what the others have freed.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


async def keep_returning_memory() -> None:
    """Loading a layer frees tens of megabytes, which glibc keeps until it is asked for them."""
    while _has_glibc():
        await asyncio.sleep(_TRIM_SECONDS)
        await asyncio.to_thread(ctypes.CDLL(None).malloc_trim, 0)


def _has_glibc() -> bool:
    return platform.libc_ver()[0] == "glibc"
