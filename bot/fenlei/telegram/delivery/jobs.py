"""Slow work that an update asked for. It is stored first, so a restart takes it up again."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from fenlei.catalogue import Phrase, Refusal
from fenlei.service import codec
from fenlei.service.aside import Progress
from fenlei.service.retrying import back_off
from fenlei.telegram.delivery.faults import is_passing
from fenlei.telegram.delivery.ledger import Ledger, Repeat
from fenlei.telegram.delivery.meter import Meter
from fenlei.telegram.replies import Place, Reply
from fenlei_storage import SHARED, Unavailable

if TYPE_CHECKING:
    from fenlei.telegram.runtime import Runtime

_log = logging.getLogger(__name__)

_SENT_MEGABYTES = 50  # The most that Telegram takes from a bot.
_AT_ONCE = 3
_WAITING = 200
_WAITING_PER_USER = 10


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

    def is_teaching(self, layer: int) -> bool:
        return any(job.teaches and job.place.layer == layer for job in self.tasks.values())

    def _start(self, runtime: "Runtime", job: Job, row: int) -> None:
        task = asyncio.create_task(self._work(runtime, job, row, [*self.of(job.place.user_id)]))
        task.add_done_callback(self.tasks.pop)
        self.tasks[task] = job

    async def _work(
        self, runtime: "Runtime", job: Job, row: int, earlier: list[asyncio.Task[None]]
    ) -> None:
        if earlier:
            await asyncio.wait(earlier)
        meter = Meter(runtime, job.place)
        try:
            async with self._slots:
                await self._persevere(runtime, job, row, meter.report)
        finally:
            meter.close()

    async def _persevere(self, runtime: "Runtime", job: Job, row: int, progress: Progress) -> None:
        try:
            await self._attempt(runtime, job.place, row, partial(_run, job, runtime, progress))
        except Exception as error:
            await self._attempt(runtime, job.place, row, partial(_failure, row, error))

    async def _attempt(
        self, runtime: "Runtime", place: Place, row: int, work: Callable[[], Awaitable[Reply]]
    ) -> None:
        """Do some work and answer with its reply, for as long as faults are passing ones."""
        pauses = back_off()
        while True:
            try:
                async with runtime.service.database.unit():
                    return await self._conclude(runtime, place, row, await work())
            except Repeat:
                return await runtime.outbox.resume()
            except Exception as error:
                if not (isinstance(error, Unavailable) or is_passing(error)):
                    raise
                _log.warning("Job %d failed (%s); trying again", row, error)
                await asyncio.sleep(next(pauses))

    async def _conclude(self, runtime: "Runtime", place: Place, row: int, reply: Reply) -> None:
        answer = place.answer(reply, runtime.renamed)
        if reply.file:
            if len(reply.file[1]) > _SENT_MEGABYTES * 1000**2:
                raise Refusal("result-too-large", limit=_SENT_MEGABYTES)
            # A file is too large to store as a call. After a crash, the job makes it again.
            await runtime.outbox.deliver(answer.pop())
        await self._ledger.settle(row)
        await runtime.outbox.owe([*reply.calls, *answer])


async def _run(job: Job, runtime: "Runtime", progress: Progress) -> Reply:
    """A group that was upgraded meanwhile has a new id, and nothing may stay under the old one."""
    reply, layer = await job.run(runtime, progress), job.place.layer
    if job.teaches and layer != SHARED and await runtime.service.groups.get(layer) is None:
        raise Refusal("job-group-upgraded")
    return reply


async def _failure(row: int, error: Exception) -> Reply:
    if isinstance(error, Refusal):
        return Reply(error.phrase, separate=True)
    _log.error("Skipped job %d", row, exc_info=error)
    return Reply(Phrase("job-failed"), separate=True)
