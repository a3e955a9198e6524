"""Updates on their way in: chats side by side, and each chat's in order."""

import asyncio
import logging
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from telegram import Bot, Update

from fenlei.plugin import Fenlei
from fenlei.telegram.tasks import cancel_all

_log = logging.getLogger(__name__)


class Intake:
    def __init__(self, bot: Bot, plugin: Fenlei) -> None:
        self._bot = bot
        self._plugin = plugin
        self._queues: dict[int, deque[Update]] = {}
        self._workers: dict[int, asyncio.Task[None]] = {}
        self._awaited: dict[int, asyncio.Future[None]] = {}
        self.unfinished: set[int] = set()

    def take(self, batch: Sequence[dict[str, Any]]) -> None:
        """Start on the updates. Each leaves `unfinished` once its effects are committed."""
        fresh = (raw for raw in batch if raw["update_id"] not in self.unfinished)
        updates = list(filter(None, map(self._parse, fresh)))
        with suppress(Exception):  # An update that cannot be read fails again in its own turn.
            self._plugin.expect(updates)
        lanes = _lanes(updates)
        for update, lane in zip(updates, lanes, strict=True):
            self.unfinished.add(update.update_id)
            self._queues.setdefault(lane, deque()).append(update)
            if lane not in self._workers:
                self._workers[lane] = asyncio.create_task(self._work(lane))

    async def see_through(self, raw: dict[str, Any], timeout_seconds: float) -> bool:
        """Take one update, or join it if it is in hand. Says whether it may be confirmed."""
        self.take([raw])
        if (update_id := raw["update_id"]) in self.unfinished:
            ending = self._awaited.setdefault(update_id, asyncio.Future())
            await asyncio.wait([ending], timeout=timeout_seconds)
        return update_id not in self.unfinished

    async def wait(self, timeout_seconds: float) -> None:
        if self._workers:
            await asyncio.wait(self._workers.values(), timeout=timeout_seconds)

    async def abandon(self) -> None:
        """What is unfinished was never confirmed, so Telegram will deliver it again."""
        await cancel_all(self._workers.values)
        for update_id in list(self._awaited):
            self._awaited.pop(update_id).set_result(None)

    def _parse(self, raw: dict[str, Any]) -> Update | None:
        try:
            update = Update.de_json(raw, self._bot)
            _ = update.effective_chat and update.effective_chat.id < 0
        except Exception as error:
            _log.error(
                "Skipped update %s, which cannot be parsed (%s)",
                raw["update_id"],
                type(error).__name__,
            )
            return None
        return update

    async def _work(self, lane: int) -> None:
        queue = self._queues[lane]
        while queue:
            await self._handle(queue[0])
            self.unfinished.discard(update_id := queue.popleft().update_id)
            if update_id in self._awaited:
                self._awaited.pop(update_id).set_result(None)
        del self._queues[lane], self._workers[lane]

    async def _handle(self, update: Update) -> None:
        # Not `Application.process_update`: with no persistence, it keeps each sender's id for ever.
        try:
            await self._plugin.handle(update)
        except Exception:
            _log.exception("Skipped update %d", update.update_id)


def _lanes(updates: list[Update]) -> list[int]:
    """A lane for each chat. A group keeps its lane when it becomes a supergroup."""
    former = {}
    for message in filter(None, (update.message for update in updates)):
        if message.migrate_to_chat_id:
            former[message.migrate_to_chat_id] = message.chat.id
    chats = [update.effective_chat.id if update.effective_chat else 0 for update in updates]
    return [former.get(chat, chat) for chat in chats]
