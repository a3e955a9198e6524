"""One stretch of a bot's running: taking up what is owed, the background chores, and stopping."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from telegram import Bot

from fenlei.catalogue import Refusal
from fenlei.service import Service
from fenlei.service.people import Invitation, Role
from fenlei.telegram import routes
from fenlei.telegram.admins import Admins
from fenlei.telegram.delivery.jobs import Jobs
from fenlei.telegram.delivery.ledger import Ledger
from fenlei.telegram.delivery.outbox import Outbox
from fenlei.telegram.dispatcher import Dispatcher
from fenlei.telegram.groups.trouble import explain_refusal
from fenlei.telegram.menus import general_menus
from fenlei.telegram.runtime import DecisionHook, Feature, Runtime
from fenlei.telegram.tasks import cancel_all
from fenlei_storage import SHARED, Unavailable

_log = logging.getLogger(__name__)


class Session:
    def __init__(
        self,
        bot: Bot,
        service: Service,
        features: frozenset[Feature],
        renamed: Mapping[str, str],
        hook: DecisionHook | None,
        patience_seconds: float,
    ) -> None:
        self._calls = Ledger(service.database, bot.id, "calls")
        outbox = Outbox(bot, self._calls, service.now, service.settings.send_limits)
        jobs = Jobs(Ledger(service.database, bot.id, "jobs"), routes.JOBS)
        admins = Admins(bot, service.clock)
        commands = {
            renamed.get(name, name): route
            for name, route in routes.COMMANDS.items()
            if route.feature in (None, *features)
        }
        self.runtime = Runtime(
            bot, service, admins, outbox, jobs, features, commands, renamed, hook
        )
        self.dispatcher = Dispatcher(self.runtime, patience_seconds)
        self._chores: list[asyncio.Task[None]] = []
        outbox.on_refused = partial(explain_refusal, self.runtime)

    async def open(self) -> None:
        runtime, service = self.runtime, self.runtime.service
        await service.open()
        await service.upkeep.expire()  # A first write, which finds out if none is possible.
        await try_vectors(service)
        await self._invite_owner()
        await self.dispatcher.recall()
        await runtime.outbox.resume()
        await runtime.jobs.resume(runtime)
        runtime.outbox.send(general_menus(runtime))
        chores = (
            service.upkeep.follow,
            service.upkeep.maintain,
            self._calls.keep_flushing,
            self._warm,
        )
        self._chores = [asyncio.create_task(chore()) for chore in chores]

    async def idle(self) -> None:
        while busy := self._busy():
            await asyncio.wait(busy)

    async def close(self, grace_seconds: float) -> None:
        """What is not done within the grace stays stored for the next start."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.idle(), grace_seconds)
        await cancel_all(lambda: [*self._busy(), *self._chores])
        if grace_seconds:
            with suppress(Unavailable):
                await self._calls.flush()
                await self.runtime.service.cases.store_standing()

    def _busy(self) -> list[asyncio.Task[None]]:
        return [*self.runtime.outbox.tasks, *self.runtime.jobs.tasks]

    async def _invite_owner(self) -> None:
        service = self.runtime.service
        if not service.people.owners():
            link = self.runtime.start_link(
                await service.offers.make(SHARED, 0, Invitation(Role.OWNER))
            )
            _log.warning("This bot has no owner. Open this one-time link to become it: %s", link)

    async def _warm(self) -> None:
        """Load the shared layer and jieba's dictionary before a message has to wait for them."""
        with suppress(Unavailable):
            loaded = await self.runtime.service.layers.get(SHARED)
            await asyncio.to_thread(loaded.layer.segmenter.warm)


async def try_vectors(service: Service) -> None:
    """A model that cannot be loaded does not keep a bot from running."""
    try:
        await service.load_vectors()
    except Refusal as refusal:
        _log.error("%s Until then, words alone decide.", refusal)
