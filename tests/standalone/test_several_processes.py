"""Several bots on one PostgreSQL. Each has its own connections, as a process would."""

import asyncio
import os
from contextlib import asynccontextmanager

import pytest

from fenlei.settings import Settings
from fenlei.standalone import Standalone
from fenlei.standalone.webhook import secret_of
from tests.standalone.listeners import api_client, client_for, http_settings, webhook_settings
from tests.standalone.ordeals import fail_over
from tests.standalone.postgres import private_server
from tests.standalone.troubles import eventually, scalar

pytestmark = pytest.mark.skipif(
    not os.environ.get("FENLEI_TEST_POSTGRESQL"), reason="needs FENLEI_TEST_POSTGRESQL"
)
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)

_LOCKS = """FROM pg_locks WHERE locktype = 'advisory'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


@asynccontextmanager
async def beside(bot, **settings):
    async with Standalone(Settings(**bot.settings | settings)) as standby:
        yield standby


async def has_label(service, text, label):
    return (await service.classify(text)).label == label


@on_postgresql
async def test_standby_leaves_telegram_alone(bot, telegram, owner):
    async with beside(bot) as standby:
        assert len((await owner.says("/teach fruit apple")).replies) == 1
        assert standby.plugin.session is None
    assert len(telegram.called("deleteWebhook")) == 1
    assert telegram.refused == []


@on_postgresql
async def test_each_follows_what_the_other_is_taught(bot, owner):
    settings = http_settings()
    async with beside(bot, **settings) as standby, api_client(settings) as api:
        assert (await api.get("/health")).json() == {"status": "ok", "role": "standby"}
        assert await has_label(standby.plugin.service, "apple", None)
        await owner.says("/teach fruit apple")
        await eventually(lambda: has_label(standby.plugin.service, "apple", "fruit"))
        await api.post("/v1/teach", json={"category": "city", "text": "Paris"})
        await eventually(lambda: has_label(bot.service, "Paris", "city"))


@on_postgresql
async def test_standby_asks_telegram_to_deliver_elsewhere(bot, owner):
    async with beside(bot, **webhook_settings()) as standby:
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret_of(standby.settings)}
        async with client_for(standby.settings.webhook_listen.port, headers=headers) as hook:
            assert (await hook.post("/", json={"update_id": 1})).status_code == 503


@on_postgresql
async def test_standby_takes_over_after_a_stop(bot, telegram, owner):
    async with beside(bot):
        await bot.stop()
        teaching = owner.posts("/teach fruit apple")
        await telegram.until(lambda: teaching.replies)
    assert "Learned" in teaching.text


@on_postgresql
async def test_process_that_loses_the_lock_stops_acting(bot, telegram, owner):
    async def has_stood_down():
        return bot.plugin.session is None

    database = bot.service.database
    async with database.read() as rival:
        # A session that waits for the lock gets it before any that only tries.
        waiting = asyncio.create_task(
            rival.exec_driver_sql(f"SELECT pg_advisory_lock({telegram.me['id']})")
        )
        await eventually(lambda: scalar(database, f"SELECT 1 {_LOCKS} AND NOT granted"))
        await scalar(database, f"SELECT pg_terminate_backend(pid) {_LOCKS} AND granted")
        await waiting
        await eventually(has_stood_down)
        calls, teaching = len(telegram.calls), owner.posts("/teach fruit apple")
        await asyncio.sleep(0.6)
        assert (len(telegram.calls), await bot.examples()) == (calls, [])
        await rival.invalidate()
    assert "Learned" in (await teaching.settled()).text


async def test_kill_and_database_crash_lose_nothing_and_double_nothing(telegram):
    async with private_server() as server:
        tally, _ = await fail_over(telegram, server, rounds=1, seed=1)
    assert tally["teachings"] and tally["teachings over HTTP"] and tally["deletions"]
