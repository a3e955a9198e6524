"""Trying again, with longer pauses while the fault lasts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from typing import NoReturn

from fenlei_storage import Unavailable

_log = logging.getLogger(__name__)


def back_off(longest_seconds: float = 30) -> Iterator[float]:
    """Pauses between attempts, each twice the last."""
    seconds = 0.25
    while True:
        yield seconds
        seconds = min(seconds * 2, longest_seconds)


async def repeat(chore: Callable[[], Awaitable[None]], every_seconds: float) -> NoReturn:
    pauses = back_off()
    while True:
        try:
            await chore()
        except Unavailable as error:
            _log.warning("The database is unavailable (%s); trying again", error)
            await asyncio.sleep(next(pauses))
        except Exception:
            _log.exception("Upkeep failed; trying again")
            await asyncio.sleep(next(pauses))
        else:
            pauses = back_off()
        await asyncio.sleep(every_seconds)
