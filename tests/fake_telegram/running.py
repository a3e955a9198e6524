"""The real Fenlei, running against the fake in the test's own event loop."""

import asyncio
import logging
from datetime import timedelta

from .groups import Group
from .members import MODERATOR


class RunningBot:
    def __init__(self, telegram, owner, **settings):
        self.telegram = telegram
        self.owner = owner
        self.settings = {
            "token": telegram.token,
            "api_url": telegram.url,
            "owners": [owner.id],
            "open": False,
            "send_limits": False,
            **settings,
        }
        self.standalone = None
        self.errors = []
        self.errors_expected = False
        self._task = None
        self._stopping = asyncio.Event()

    @property
    def plugin(self):
        return self.standalone.plugin

    @property
    def service(self):
        return self.plugin.service

    def expect_errors(self):
        """Let the test pass though errors are logged, and return the list that collects them."""
        self.errors_expected = True
        return self.errors

    async def examples(self, chat_id=None):
        return await self.service.examples(chat_id)

    async def new_group(self, title="Group", kind="supergroup", rights=MODERATOR, approved=True):
        """A group that the owner added the bot to, or, if not `approved`, its creator did."""
        group = ServedGroup(self, title, kind)
        adder = self.owner.at(group) if approved else group.creator
        group.welcome = await group.add_bot(adder, rights)
        return group

    def skip(self, **time):
        """Let time pass, for Telegram and the running bot alike."""
        earlier, seconds = self.telegram.clock, timedelta(**time).total_seconds()
        self.telegram.clock = lambda: earlier() + seconds

    async def start(self, **changed_settings):
        self.settings |= changed_settings
        self._stopping.clear()
        since, started = len(self.telegram.calls), asyncio.get_running_loop().create_future()
        # A fixture's set-up and teardown run in different tasks, and a task group needs one.
        self._task = asyncio.create_task(self._run(started))
        await asyncio.wait([started, self._task], return_when=asyncio.FIRST_COMPLETED)
        if self._task.done():
            await self.stop()
        await self.telegram.listening(since)

    async def stop(self):
        task, self._task, self.telegram.idle = self._task, None, None
        if task:
            self._stopping.set()
            await asyncio.wait_for(task, self.telegram.patience_seconds)

    async def restart(self, **changed_settings):
        await self.stop()
        await self.start(**changed_settings)

    async def _run(self, started):
        # Imported here, so that tests of other parts do not depend on the bot.
        from fenlei.settings import Settings
        from fenlei.standalone import Standalone

        self.standalone = Standalone(Settings(_env_file=None, **self.settings))
        self.service.clock = lambda: self.telegram.clock()
        async with self.standalone:
            self.telegram.idle = self.plugin.idle
            started.set_result(None)
            await self._stopping.wait()


class ServedGroup(Group):
    def __init__(self, bot, title, kind):
        super().__init__(bot.telegram, title, kind)
        self.welcome = None
        self._bot = bot

    async def examples(self):
        return await self._bot.examples(self.id)


class ErrorLog(logging.Handler):
    """Collects what any logger reports at ERROR, with its traceback, while the block lasts."""

    def __init__(self, errors):
        super().__init__(logging.ERROR)
        self._errors = errors

    def __enter__(self):
        logging.getLogger().addHandler(self)

    def __exit__(self, *_):
        logging.getLogger().removeHandler(self)

    def emit(self, record):
        self._errors.append(self.format(record))
