"""Counting events against a limit: Telegram's on the bot, and the bot's on its users."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Hashable

from cachetools import LRUCache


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

    async def wait_turn(self, chat_id: int) -> None:
        """A chat's messages go one at a time, so only the overall limit needs a queue."""
        seconds = max(self._chats.wait_seconds(chat_id), self._groups.wait_seconds(chat_id))
        await asyncio.sleep(seconds)
        async with self._queue:
            await asyncio.sleep(self._overall.wait_seconds(None))

    def note_sent(self, chat_id: int) -> None:
        self._overall.note(None)
        self._chats.note(chat_id)
        if chat_id < 0:
            self._groups.note(chat_id)
