from contextlib import AsyncExitStack

import pytest
from telegram.ext import ApplicationBuilder

from fenlei import Fenlei, Settings
from tests.fake_telegram import Person
from tests.fake_telegram.running import RunningBot


class Host(RunningBot):
    """An application that is run by hand, so that none of its lifecycle hooks are called."""

    plugin = None

    def __init__(self, telegram, database_url, resources):
        super().__init__(
            telegram, Person(telegram, "Owner", started=True), database_url=database_url
        )
        builder = ApplicationBuilder().token(telegram.token).base_url(f"{telegram.url}/bot")
        self.application = builder.base_file_url(f"{telegram.url}/file/bot").build()
        self._resources = resources

    def mount(self, **options):
        self.plugin = Fenlei(Settings(**self.settings), **options).attach(self.application)
        return self.plugin

    async def start(self):
        application, resources = self.application, self._resources
        await resources.enter_async_context(application)
        resources.push_async_callback(self.plugin.stop)
        await application.start()
        resources.push_async_callback(self.stop)
        await application.updater.start_polling(allowed_updates=Fenlei.ALLOWED_UPDATES)
        self.telegram.idle = self._idle

    async def stop(self):
        if self.application.running:
            await self.application.updater.stop()
            await self.application.stop()

    async def _idle(self):
        await self.application.update_queue.join()
        await self.plugin.idle()


@pytest.fixture
async def host(telegram, database_url):
    async with AsyncExitStack() as resources:
        yield Host(telegram, database_url, resources)
