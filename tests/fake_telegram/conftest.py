"""Plain python-telegram-bot, to try the fake with."""

import pytest
from telegram import Bot, Update
from telegram.ext import Application

from tests.fake_telegram import Group


@pytest.fixture
async def api(telegram):
    async with Bot(telegram.token, f"{telegram.url}/bot", f"{telegram.url}/file/bot") as api:
        yield api


@pytest.fixture
async def application(telegram, api):
    async with Application.builder().bot(api).build() as application:
        await application.updater.start_polling(allowed_updates=Update.ALL_TYPES)
        await application.start()
        await telegram.listening()
        telegram.idle = application.update_queue.join
        yield application
        await application.updater.stop()
        await application.stop()


@pytest.fixture
async def room(telegram, application):
    room = Group(telegram)
    await room.add_bot()
    return room
