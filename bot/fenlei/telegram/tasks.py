"""Ending tasks for certain."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any


async def cancel_all(tasks: Callable[[], Iterable[asyncio.Future[Any]]]) -> None:
    """Insist, since a task can start another as it ends, and httpx can swallow a cancellation."""
    while running := [task for task in tasks() if not task.done()]:
        for task in running:
            task.cancel()
        await asyncio.wait(running, timeout=1)


async def first_of(*works: Awaitable[object]) -> None:
    """Wait for one to end, cancel the others, and raise whatever that one raised."""
    tasks = [asyncio.ensure_future(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel_all(lambda: tasks)
    for task in done:
        task.result()
