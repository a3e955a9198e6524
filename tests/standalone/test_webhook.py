import asyncio

import pytest

from fenlei.catalogue import Refusal
from fenlei.standalone.webhook import UPDATE_BYTES
from tests.standalone.listeners import client_for, webhook_settings
from tests.standalone.troubles import locked

HEADER = "X-Telegram-Bot-Api-Secret-Token"


@pytest.fixture
async def hook(bot, telegram):
    """A client that has the secret, and takes over Telegram's deliveries."""
    await bot.restart(**webhook_settings())
    await telegram.updates.close()
    secret = telegram.called("setWebhook")[-1].parameters["secret_token"]
    async with client_for(bot.settings["webhook_listen"], headers={HEADER: secret}) as client:
        yield client


def teaching(owner):
    update = owner.posts("/teach fruit apple").update
    owner.telegram.updates.drop_pending()
    return update


@pytest.mark.parametrize("headers", [{}, {HEADER: ""}, {HEADER: "wrong"}, {HEADER: b"\xff"}])
async def test_request_without_the_secret_is_refused(bot, hook, owner, headers):
    del hook.headers[HEADER]
    assert (await hook.post("/", json=teaching(owner), headers=headers)).status_code == 403
    assert await bot.examples() == []


async def test_default_secret_lasts_and_does_not_show_the_token(bot, hook, telegram):
    await bot.restart()
    assert telegram.called("setWebhook")[-1].parameters["secret_token"] == hook.headers[HEADER]
    assert telegram.token.partition(":")[2] not in hook.headers[HEADER]


async def test_secret_can_be_chosen(bot, telegram, owner):
    await bot.restart(**webhook_settings(), webhook_secret="my-own")
    assert "Learned" in (await owner.says("/teach fruit apple")).text
    assert telegram.called("setWebhook")[-1].parameters["secret_token"] == "my-own"


async def test_answer_waits_for_the_commit_even_for_a_repeat(bot, hook, owner, database_url):
    update = teaching(owner)
    async with locked(database_url):
        posts = [asyncio.create_task(hook.post("/telegram", json=update)) for _ in range(2)]
        answered, _ = await asyncio.wait(posts, timeout=0.3)
        assert not answered
    assert [answer.status_code for answer in await asyncio.gather(*posts)] == [200, 200]
    assert await bot.examples() == [("fruit", "apple")]
    await bot.plugin.idle()
    assert len(owner.inbox) == 1


async def test_update_that_takes_too_long_is_asked_for_again(
    hook, owner, database_url, monkeypatch
):
    monkeypatch.setattr("fenlei.standalone.webhook._ANSWER_SECONDS", 0.05)
    async with locked(database_url):
        assert (await hook.post("/", json=teaching(owner))).status_code == 503


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b'{"update_id": "1"}', b"[" * 100_000], ids=len)
async def test_body_that_is_no_update_is_refused(hook, body):
    assert (await hook.post("/", content=body)).status_code == 400


async def test_body_is_bounded_even_without_a_length(hook):
    async def chunks():
        yield b" " * UPDATE_BYTES
        yield b"{}"

    assert (await hook.post("/", content=chunks())).status_code == 413


@pytest.mark.parametrize("kind", ["drop", 429, 502])
async def test_setting_the_webhook_is_tried_again(bot, telegram, owner, kind):
    telegram.fail("setWebhook", kind)
    await bot.restart(**webhook_settings())
    assert "Learned" in (await owner.says("/teach fruit apple")).text


async def test_going_back_to_polling_keeps_what_is_waiting(bot, owner):
    await bot.restart(**webhook_settings())
    await bot.stop()
    waiting = owner.posts("/teach fruit apple")
    await bot.start(webhook_url=None)
    assert "Learned" in (await waiting.settled()).text


async def test_address_that_telegram_refuses_ends_the_bot_with_the_cure(bot, telegram):
    telegram.fail("setWebhook", 400, description="Bad Request: bad webhook: use HTTPS")
    with pytest.raises(Refusal, match=r"(?i)use HTTPS.*FENLEI_WEBHOOK_URL"):
        await bot.restart(**webhook_settings())
        await bot.standalone.wait()
    with pytest.raises(Refusal):
        await bot.stop()
