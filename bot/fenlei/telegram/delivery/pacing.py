"""Counting events against a limit: Telegram's on the bot, and the bot's on its users."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Hashable

from cachetools import LRUCache

from fenlei.telegram.delivery.calls import Call, Lane


class Window:
    """At most so many events within so many seconds, for each key."""

    def __init__(self, events: int, seconds: float, clock: Callable[[], float] = time.monotonic):
        self._events = events
        self._seconds = seconds
        self._clock = clock
        self._times: LRUCache[Hashable, deque[float]] = LRUCache(10_000)

    def wait_seconds(self, key: Hashable) -> float:
        times = self._times.get(key)
        if times is None or len(times) < self._events:
            return 0
        return max(0, times[0] + self._seconds - self._clock())

    def note(self, key: Hashable) -> None:
        self._times.setdefault(key, deque(maxlen=self._events)).append(self._clock())

    def admits(self, key: Hashable) -> bool:
        if admitted := not self.wait_seconds(key):
            self.note(key)
        return admitted


class Pacer:
    """Telegram's sending limits, with a little to spare for uneven delays on the way."""

    def __init__(self) -> None:
        self._chats = Window(3, 3.1)
        self._groups = Window(20, 61)
        self._overall = Window(3, 0.11)
        self._queue = asyncio.Lock()
        # No limit of Telegram's. A short pause lets a burst's deletions gather into a few calls.
        self._deletions = Window(2, 0.4)

    async def wait_turn(self, call: Call) -> None:
        """A chat's messages go one at a time, so only the overall limit needs a queue."""
        if call.lane is Lane.DELETION:
            await asyncio.sleep(self._deletions.wait_seconds(call.chat_id))
        elif call.lane is Lane.NOTICE:
            windows = self._chats, self._groups
            await asyncio.sleep(max(window.wait_seconds(call.chat_id) for window in windows))
            async with self._queue:
                await asyncio.sleep(self._overall.wait_seconds(None))

    def note_made(self, call: Call) -> None:
        if call.lane is Lane.DELETION:
            self._deletions.note(call.chat_id)
        elif call.lane is Lane.NOTICE:
            self._overall.note(None)
            self._chats.note(call.chat_id)
            if call.chat_id < 0:
                self._groups.note(call.chat_id)
