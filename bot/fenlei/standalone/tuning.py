"""Settings for a process that Fenlei has to itself. The plugin leaves a host's alone."""

import asyncio
import ctypes
import gc
import platform
import sys

_TRIM_SECONDS = 5


def favour_the_event_loop() -> None:
    """Imports learn in a thread and hold many objects. Neither may keep an answer waiting."""
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread, for a quarter of a second at 100,000 examples.
    gc.set_threshold(2_000, 10, 100)


async def keep_returning_memory() -> None:
    """Loading a layer frees tens of megabytes, which glibc keeps until it is asked for them."""
    while platform.libc_ver()[0] == "glibc":
        await asyncio.sleep(_TRIM_SECONDS)
        await asyncio.to_thread(ctypes.CDLL(None).malloc_trim, 0)
