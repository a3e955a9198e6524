"""`fenlei run` as an operator meets it: signals, exit statuses and the log."""

import asyncio
import os
import signal
import socket

import pytest

from fenlei.service import Service
from fenlei.settings import Settings
from tests.fake_telegram import BotProcess, Group, Person
from tests.standalone.listeners import mode_settings, webhook_settings
from tests.standalone.ordeals import kill_repeatedly


@pytest.fixture
def boss(telegram):
    return Person(telegram, "Owner", started=True)


@pytest.fixture
def process(telegram, boss):
    telegram.patience_seconds = 60
    return lambda **settings: BotProcess(telegram, owners=[boss.id], **settings)


async def test_sigterm_finishes_the_work_in_hand(telegram, process, boss, mode, database_url):
    async with process(database_url=database_url, **mode_settings(mode)) as bot:
        await (group := Group(telegram)).add_bot(boss.at(group))
        slow = telegram.fail("getChatAdministrators", "hang")
        teaching = group.admin.posts("/teach fruit apple")
        await telegram.until(lambda: slow.hits)
        stopping = asyncio.create_task(bot.terminate())
        await telegram.until(lambda: "Stopping" in bot.output)
        slow.release()
        assert await stopping == 0
    assert "Learned" in teaching.text
    assert telegram.updates.unconfirmed == 0
    async with Service(Settings(database_url=database_url)) as service:
        assert await service.examples(group.id) == [("fruit", "apple")]


async def test_second_signal_ends_it_at_once_and_loses_nothing(telegram, process, boss):
    async with process() as bot:
        slow = telegram.fail("sendMessage", "hang")
        boss.posts("/teach fruit apple")
        await telegram.until(lambda: slow.hits)
        os.kill(bot.pid, signal.SIGTERM)
        await telegram.until(lambda: "Stopping" in bot.output)
        assert await bot.terminate() == -signal.SIGTERM
        await bot.start()
        await telegram.until(lambda: boss.inbox)
    assert "Learned" in boss.inbox[0].text


async def test_second_poller_is_named_in_both_logs(telegram, process, tmp_path):
    async with process() as first, process(database_url=f"sqlite:///{tmp_path}/2.db") as second:
        await telegram.until(lambda: "same token" in first.output and "same token" in second.output)
        assert "Traceback" not in first.output + second.output


async def test_log_holds_neither_the_token_nor_any_text(telegram, process, boss, mode):
    for method in ("getUpdates", "setWebhook", "sendMessage", "download"):
        telegram.fail(method, 502, description=f"no route to /bot{telegram.token}/{method}")
    async with process(log_level="DEBUG", **mode_settings(mode)) as bot:
        telegram.updates.push({"message": "confidential"}, malformed=True)
        boss.posts("/teach fruit confidential")
        await boss.sends_file("a.csv", "category,text\nfruit,confidential\n", "/import")
        await telegram.until(lambda: any("a.csv" in message.text for message in boss.inbox))
        await bot.terminate()
    assert "[token]" in bot.output
    assert telegram.token.partition(":")[2] not in bot.output
    assert "confidential" not in bot.output


async def test_rejected_token_gets_one_line_that_does_not_quote_it(process):
    bot = process(token="123:not-the-token")
    assert await bot.run() == 1
    assert bot.output.count("\n") == 1
    assert "@BotFather" in bot.output and "not-the-token" not in bot.output


@pytest.mark.parametrize("setting", ["http_listen", "webhook_listen"])
async def test_port_in_use_gets_one_line(telegram, process, setting):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        hook = webhook_settings() if setting == "webhook_listen" else {}
        bot = process(**hook | {setting: taken.getsockname()[1]})
        assert await bot.run() == 1
    assert bot.output.count("\n") == 1
    assert "already in use" in bot.output and f"FENLEI_{setting.upper()}" in bot.output
    assert [call.method for call in telegram.calls] == ["getMe"]


async def test_web_libraries_are_not_imported_unless_they_are_used(process, boss):
    async with process(env={"PYTHONPROFILEIMPORTTIME": "1"}) as bot:
        await boss.says("/teach fruit apple")
        await bot.terminate()
    assert "fenlei.standalone.polling" in bot.output
    for library in ("fastapi", "uvicorn", "starlette", "prometheus_client"):
        assert library not in bot.output


async def test_kills_lose_nothing_and_double_nothing(telegram, database_url, mode):
    tally = await kill_repeatedly(telegram, database_url, mode, kills=3, seed=1)
    assert tally["teachings"] and tally["imports"] and tally["deletions"]
