"""Slow work that an update asked for. It is stored first, so a restart takes it up again."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from fenlei.catalogue import Phrase, Refusal
from fenlei.service import codec
from fenlei.service.aside import Progress
from fenlei.service.upkeep import back_off
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.ledger import Ledger, Repeat
from fenlei.telegram.delivery.outbox import is_passing
from fenlei.telegram.replies import Place, Reply
from fenlei_storage import Unavailable

if TYPE_CHECKING:
    from fenlei.telegram.runtime import Runtime

_log = logging.getLogger(__name__)

_AT_ONCE = 3
_WAITING = 200
_WAITING_PER_USER = 10
_QUIET_SECONDS = 2
_PROGRESS_SECONDS = 5


@dataclass(frozen=True)
class Job(ABC):
    """Its writes, its answer and the end of its record are committed together."""

    place: Place
    teaches: ClassVar[bool] = False

    @abstractmethod
    async def run(self, runtime: "Runtime", progress: Progress) -> Reply: ...


class Jobs:
    def __init__(self, ledger: Ledger, kinds: Iterable[type[Job]]) -> None:
        self.tasks: dict[asyncio.Task[None], Job] = {}
        self._ledger = ledger
        self._kinds = {kind.__name__: kind for kind in kinds}
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def owe(self, runtime: "Runtime", job: Job) -> None:
        user = job.place.user_id
        full = len(self.tasks) >= _WAITING and not runtime.service.people.is_owner(user)
        if full or len(self.of(user)) >= _WAITING_PER_USER:
            raise Refusal("jobs-too-many")
        content = {"kind": type(job).__name__, "job": codec.dump(job)}
        await self._ledger.owe(content, partial(self._start, runtime, job))

    async def resume(self, runtime: "Runtime") -> None:
        for row, content in (await self._ledger.unclaimed()).items():
            if kind := self._kinds.get(content["kind"]):
                self._start(runtime, codec.load(kind, content["job"]), row)

    def of(self, user_id: int) -> dict[asyncio.Task[None], Job]:
        return {task: job for task, job in self.tasks.items() if job.place.user_id == user_id}

    def _start(self, runtime: "Runtime", job: Job, row: int) -> None:
        task = asyncio.create_task(self._work(runtime, job, row, [*self.of(job.place.user_id)]))
        task.add_done_callback(self.tasks.pop)
        self.tasks[task] = job

    async def _work(
        self, runtime: "Runtime", job: Job, row: int, earlier: list[asyncio.Task[None]]
    ) -> None:
        if earlier:
            await asyncio.wait(earlier)
        meter = _Meter(runtime, job.place)
        try:
            async with self._slots:
                await self._persevere(runtime, job, row, meter.report)
        finally:
            meter.close()

    async def _persevere(self, runtime: "Runtime", job: Job, row: int, progress: Progress) -> None:
        failure = None
        for pause in back_off():
            try:
                async with runtime.service.database.unit():
                    reply = failure or await job.run(runtime, progress)
                    return await self._conclude(runtime, job.place, row, reply)
            except Repeat:
                return await runtime.outbox.resume()
            except Refusal as refusal:
                failure = Reply(refusal.phrase, separate=True)
            except Exception as error:
                if isinstance(error, Unavailable) or is_passing(error):
                    _log.warning("Job %d failed (%s); trying again", row, error)
                    await asyncio.sleep(pause)
                    continue
                _log.exception("Skipped job %d", row)
                if failure:
                    return None
                failure = Reply(Phrase("job-failed"), separate=True)
        return None

    async def _conclude(self, runtime: "Runtime", place: Place, row: int, reply: Reply) -> None:
        answer = place.answer(reply, runtime.renamed)
        if reply.file:
            await runtime.outbox.deliver(answer.pop())
        await self._ledger.settle(row)
        await runtime.outbox.owe([*reply.calls, *answer])


class _Meter:
    """Shows the progress of a job that turns out to be long."""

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
        if await self._closes_within(_QUIET_SECONDS):
            return
        if (message := await outbox.deliver(self._call(place))) is None:
            return
        place = replace(place, pressed=True, message_id=message.message_id)
        while not await self._closes_within(_PROGRESS_SECONDS):
            await outbox.deliver(self._call(place))
        outbox.send([calls.delete(place.chat_id, message.message_id)])

    def _call(self, place: Place) -> calls.Call:
        return place.answer(Reply(Phrase("working", share=self._share)), self._runtime.renamed)[0]

    async def _closes_within(self, seconds: float) -> bool:
        try:
            return await asyncio.wait_for(self._closed.wait(), seconds)
        except TimeoutError:
            return False
