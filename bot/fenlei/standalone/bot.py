"""The bot that runs by itself: the plugin's smallest host, which owns the intake of updates."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, NoReturn, Self

from fenlei.plugin import Fenlei
from fenlei.service.retrying import back_off
from fenlei.settings import Settings
from fenlei.standalone.application import build_application, connected
from fenlei.standalone.intake import Intake
from fenlei.standalone.polling import Polling
from fenlei.telegram.runtime import Feature
from fenlei.telegram.session import try_vectors
from fenlei.telegram.tasks import first_of
from fenlei_storage import Unavailable
from fenlei_storage.leadership import leadership

if TYPE_CHECKING:
    from fenlei.standalone.webhook import Webhook

_log = logging.getLogger(__name__)

_GRACE_SECONDS = 10
_STANDBY_SECONDS = 0.25
_RECONNECT_SECONDS = 2


class Standalone:
    """Runs in the background for the length of an `async with` block."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.application = build_application(settings)
        self.plugin = Fenlei(settings, features=set(Feature), patience_seconds=math.inf)
        self.plugin.attach(self.application)
        self.intake: Intake | None = None  # Set while this process works the updates.
        self._source: Polling | Webhook | None = None
        self._settled = asyncio.Event()
        self._stopping = asyncio.Event()
        self._resources = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as resources:
            await resources.enter_async_context(connected(self.application, self.settings))
            resources.push_async_callback(self.plugin.service.close)
            await self.plugin.service.open()
            await self._listen(resources)
            self._life = asyncio.create_task(self._live())
            resources.push_async_callback(self._end)
            await first_of(self._settled.wait(), asyncio.shield(self._life))
            self._resources = resources.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._resources.aclose()

    def stop(self) -> None:
        """Finish the work in hand, and then let `wait` return."""
        self._stopping.set()

    async def wait(self) -> None:
        await asyncio.shield(self._life)

    def is_cut_off(self) -> bool:
        """Whether this process should be getting updates, and cannot."""
        return self._source is not None and self._source.failing

    async def _listen(self, resources: AsyncExitStack) -> None:
        # The web libraries are slow to import, and most bots need neither listener.
        if self.settings.webhook_url:
            from fenlei.standalone.webhook import receiving

            await resources.enter_async_context(receiving(self.settings, lambda: self.intake))
        if address := self.settings.http_listen:
            from fenlei.web.app import build_app
            from fenlei.web.listener import listening

            app = build_app(self.plugin, self.is_cut_off)
            await resources.enter_async_context(listening(app, address, "FENLEI_HTTP_LISTEN"))

    async def _end(self) -> None:
        self.stop()
        await self._life

    async def _live(self) -> None:
        """Lead whenever the lock can be had, and follow in between."""
        database, pauses = self.plugin.service.database, back_off(_RECONNECT_SECONDS)
        while not self._stopping.is_set():
            pause = _STANDBY_SECONDS
            try:
                async with leadership(database, self.application.bot.id) as watch:
                    pauses = back_off(_RECONNECT_SECONDS)
                    await (self._lead(watch) if watch else self._stand_by())
            except Unavailable as error:
                if not self._settled.is_set():
                    raise
                _log.warning("The database is unavailable (%s); trying again", error)
                pause = next(pauses)
            await first_of(self._stopping.wait(), asyncio.sleep(pause))

    async def _stand_by(self) -> None:
        service = self.plugin.service
        if not self._settled.is_set():
            await try_vectors(service)
            _log.info("Another process works the updates. This one stands by.")
            self._settled.set()
        await service.follow()

    async def _lead(self, watch: Callable[[], Awaitable[NoReturn]]) -> None:
        intake = Intake(self.application.bot, self.plugin)
        try:
            await first_of(self._serve(intake), watch())
        finally:
            # Unless the work was finished in peace, the lock may be another process's by now.
            self.intake = self._source = None
            await intake.abandon()
            await self.plugin.stop(grace_seconds=0)

    async def _serve(self, intake: Intake) -> None:
        await self.plugin.start()
        self.intake, self._source = intake, (source := self._new_source(intake))
        _log.info("Running as @%s", self.application.bot.username)
        self._settled.set()
        await first_of(source.run(), self._stopping.wait())
        _log.info("Stopping, once the work in hand is done")
        self.intake = None
        await intake.wait(_GRACE_SECONDS)
        await source.confirm()
        await intake.abandon()
        await self.plugin.stop(_GRACE_SECONDS)

    def _new_source(self, intake: Intake) -> "Polling | Webhook":
        if self.settings.webhook_url is None:
            return Polling(self.application.bot, intake)
        from fenlei.standalone.webhook import Webhook

        return Webhook(self.application.bot, self.settings)
