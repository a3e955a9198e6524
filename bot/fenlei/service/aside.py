"""Long work in a thread, which stops when the task that waits for it is cancelled."""

import asyncio
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[int, int], None]  # Done, and total. It may be called from any thread.


async def run_aside(work: Callable[[Progress], T], progress: Progress | None = None) -> T:
    abandoned = threading.Event()

    def report(done: int, total: int) -> None:
        if abandoned.is_set():
            raise asyncio.CancelledError
        if progress:
            progress(done, total)

    try:
        return await asyncio.to_thread(work, report)
    finally:
        abandoned.set()


def stretch(progress: Progress | None, start: int, end: int) -> Progress:
    """Report one stage of some work as the stretch between two percentages of the whole."""

    def report(done: int, total: int) -> None:
        if progress:
            progress(start + (end - start) * done // max(total, 1), 100)

    return report
