"""The bot that runs by itself: the plugin's smallest host, which owns the intake of updates."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import NoReturn, Self

from fenlei.plugin import Fenlei
from fenlei.settings import Settings
from fenlei.standalone.application import build_application, connected
from fenlei.standalone.intake import Intake
from fenlei.standalone.polling import Polling
from fenlei.telegram.runtime import Feature
from fenlei_storage import Unavailable
from fenlei_storage.leadership import leadership

_log = logging.getLogger(__name__)

_GRACE_SECONDS = 10
_STANDBY_SECONDS = 0.5


class Standalone:
    """Runs in the background for the length of an `async with` block."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.application = build_application(settings)
        self.plugin = Fenlei(settings, features=set(Feature), patience_seconds=math.inf)
        self.plugin.attach(self.application)
        self.intake: Intake | None = None  # Set while this process works the updates.
        self._settled = asyncio.Event()
        self._stopping = asyncio.Event()
        self._resources = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as resources:
            await resources.enter_async_context(connected(self.application, self.settings))
            resources.push_async_callback(self.plugin.service.close)
            await self.plugin.service.open()
            self._life = asyncio.create_task(self._live())
            resources.push_async_callback(self._end)
            await _first_of(self._settled.wait(), asyncio.shield(self._life))
            self._resources = resources.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._resources.aclose()

    def stop(self) -> None:
        """Finish the work in hand, and then let `wait` return."""
        self._stopping.set()

    async def wait(self) -> None:
        await asyncio.shield(self._life)

    async def _end(self) -> None:
        self.stop()
        await self._life

    async def _live(self) -> None:
        """Lead whenever the lock can be had, and follow in between."""
        service = self.plugin.service
        while not self._stopping.is_set():
            try:
                async with leadership(service.database, self.application.bot.id) as watch:
                    await (self._lead(watch) if watch else self._stand_by())
            except Unavailable as error:
                if not self._settled.is_set():
                    raise
                _log.warning("The database is unavailable (%s); trying again", error)
            await _first_of(self._stopping.wait(), asyncio.sleep(_STANDBY_SECONDS))

    async def _stand_by(self) -> None:
        service = self.plugin.service
        if not self._settled.is_set():
            await service.load_vectors()
            _log.info("Another process works the updates. This one stands by.")
            self._settled.set()
        await service.refresh()
        await service.layers.follow()

    async def _lead(self, watch: Callable[[], Awaitable[NoReturn]]) -> None:
        intake = Intake(self.application, self.plugin)
        try:
            await _first_of(self._serve(intake), watch())
        finally:
            # Unless the work was finished in peace, the lock may be another process's by now.
            self.intake = None
            await intake.abandon()
            await self.plugin.stop(grace_seconds=0)

    async def _serve(self, intake: Intake) -> None:
        await self.plugin.start()
        source = Polling(self.application.bot, intake)
        self.intake = intake
        _log.info("Running as @%s", self.application.bot.username)
        self._settled.set()
        await _first_of(source.run(), self._stopping.wait())
        self.intake = None
        await intake.wait(_GRACE_SECONDS)
        await source.confirm()
        await intake.abandon()
        await self.plugin.stop(_GRACE_SECONDS)


async def _first_of(*works: Awaitable[object]) -> None:
    """Wait for one to end, cancel the others, and raise whatever that one raised."""
    tasks = [asyncio.ensure_future(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in done:
        task.result()
