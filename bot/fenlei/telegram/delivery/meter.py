"""The message that shows how far a long job has come."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING

from fenlei.catalogue import Phrase
from fenlei.telegram.delivery import calls
from fenlei.telegram.replies import Place, Reply

if TYPE_CHECKING:
    from fenlei.telegram.runtime import Runtime

QUIET_SECONDS = 2
UPDATE_SECONDS = 5


class Meter:
    """Appears once a job turns out to be long, and goes away when that ends."""

    def __init__(self, runtime: "Runtime", place: Place) -> None:
        self._runtime = runtime
        self._place = replace(place, pressed=False)
        self._share = 0.0
        self._closed = asyncio.Event()
        runtime.outbox.tasks.add(task := asyncio.create_task(self._show()))
        task.add_done_callback(runtime.outbox.tasks.discard)

    def report(self, done: int, total: int) -> None:
        self._share = done / max(total, 1)

    def close(self) -> None:
        self._closed.set()

    async def _show(self) -> None:
        outbox, place = self._runtime.outbox, self._place
        if await self._closes_within(QUIET_SECONDS):
            return
        if (message := await outbox.deliver(self._call(place))) is None:
            return
        place = replace(place, pressed=True, message_id=message.message_id)
        while not await self._closes_within(UPDATE_SECONDS):
            await outbox.deliver(self._call(place))
        outbox.send([calls.delete(place.chat_id, message.message_id)])

    def _call(self, place: Place) -> calls.Call:
        return place.answer(Reply(Phrase("working", share=self._share)), self._runtime.renamed)[0]

    async def _closes_within(self, seconds: float) -> bool:
        try:
            return await asyncio.wait_for(self._closed.wait(), seconds)
        except TimeoutError:
            return False
