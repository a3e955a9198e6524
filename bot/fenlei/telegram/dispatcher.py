"""Seeing an update through: once, in its chat's order, and in spite of passing faults."""

import asyncio
import logging
import math
import time
from weakref import WeakValueDictionary

from cachetools import LRUCache
from telegram import Update
from telegram.error import RetryAfter

from fenlei.catalogue import Phrase
from fenlei.service.retrying import back_off
from fenlei.telegram import conversation
from fenlei.telegram.delivery.faults import is_passing, retry_seconds
from fenlei.telegram.delivery.once import Step, answered_after_all
from fenlei.telegram.replies import Reply
from fenlei.telegram.router import Router
from fenlei.telegram.runtime import Runtime
from fenlei_storage import Unavailable, delivery, retention

_log = logging.getLogger(__name__)

_REMEMBERED = 10_000
_REPEAT_SECONDS = retention.HANDLED_DAYS * retention.DAY_SECONDS


class Dispatcher:
    def __init__(self, runtime: Runtime, patience_seconds: float) -> None:
        self.stalled = 0  # Updates that wait for the database or Telegram to come back.
        self._runtime = runtime
        self._patience_seconds = patience_seconds
        self._router = Router(runtime)
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._seen: LRUCache[int, int] = LRUCache(_REMEMBERED)

    async def recall(self) -> None:
        """Learn which commands were answered before a restart, and never run them again."""
        async with self._runtime.service.database.read() as connection:
            bot_id = self._runtime.bot.id
            self._seen.update(await delivery.claimed(connection, bot_id, Step.ANSWER, _REMEMBERED))

    async def dispatch(self, update: Update) -> None:
        runtime, chat = self._runtime, update.effective_chat
        async with self._turns.setdefault(chat.id if chat else 0, asyncio.Lock()):
            now = runtime.service.now()
            if now - self._seen.get(update.update_id, -_REPEAT_SECONDS) < _REPEAT_SECONDS:
                return
            await runtime.outbox.wait_for_room()
            await self._persevere(update)
            self._seen[update.update_id] = now
            runtime.events["update"] += 1

    async def _persevere(self, update: Update) -> None:
        try:
            return await self._router.route(update)
        except Exception as error:
            fault = error
        self.stalled += 1
        try:
            await self._retry(update, fault)
        finally:
            self.stalled -= 1

    async def _retry(self, update: Update, fault: Exception) -> None:
        give_up, in_doubt = time.monotonic() + self._patience_seconds, False
        pauses = back_off(longest_seconds=5)
        while isinstance(fault, Unavailable) or is_passing(fault):
            cause = "database" if isinstance(fault, Unavailable) else "telegram"
            pause = retry_seconds(fault) if isinstance(fault, RetryAfter) else next(pauses)
            if time.monotonic() + pause > give_up:
                _log.error("Gave up on update %d: %s", update.update_id, fault)
                return self._tell(update, Phrase(f"gave-up-{cause}"))
            _log.warning("Update %d waits (%s: %s)", update.update_id, cause, fault)
            if cause == "database" and not in_doubt and give_up == math.inf:
                self._tell(update, Phrase("waiting-for-database"))
            in_doubt |= cause == "database"
            await asyncio.sleep(pause)
            try:
                if not (in_doubt and await answered_after_all(self._runtime, update.update_id)):
                    await self._router.route(update)
                return None
            except Exception as error:
                fault = error
        _log.error("Skipped update %d", update.update_id, exc_info=fault)
        return self._tell(update, Phrase("update-failed"))

    def _tell(self, update: Update, phrase: Phrase) -> None:
        """Only someone who asked for something is told that it failed."""
        runtime, query = self._runtime, update.callback_query
        runtime.events["fault"] += 1
        if query:
            runtime.outbox.send([conversation.answer_press(runtime, query, phrase)])
        elif (message := update.message or update.edited_message) and conversation.route_for(
            runtime, message
        ):
            place = conversation.place_of(runtime, message, None, message.from_user)
            runtime.outbox.send(place.answer(Reply(phrase), runtime.renamed))
