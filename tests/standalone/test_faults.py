"""What the bot survives, whether it polls or has a webhook."""

import asyncio

import pytest
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei.standalone import polling
from fenlei.telegram.router import Router
from tests.standalone.troubles import full, locked

APPLE = ("fruit", "apple")


def said(person, words):
    return [message for message in person.inbox if words in message.text]


@pytest.mark.parametrize("kind", ["drop", 429, 500, 502])
async def test_reply_is_sent_again_after_a_fault(either, telegram, owner, kind):
    fault = telegram.fail("sendMessage", kind)
    assert "Learned" in (await owner.says("/teach fruit apple")).text
    assert fault.hits == 1
    assert await either.examples() == [APPLE]


async def test_reply_is_sent_again_after_a_time_out(either, telegram, owner):
    telegram.fail("sendMessage", "hang")
    assert "Learned" in (await owner.says("/teach fruit apple")).text
    assert len(telegram.called("sendMessage")) == 2


@pytest.mark.parametrize("kind", ["drop", 429, 502])
async def test_teaching_waits_until_telegram_names_the_admins(either, telegram, group, kind):
    telegram.fail("getChatAdministrators", kind)
    assert "Learned" in (await group.admin.says("/teach fruit apple")).text
    assert await group.examples() == [APPLE]


async def test_bot_outlasts_an_outage_of_telegram(either, telegram, owner):
    await telegram.server.stop()
    teaching = owner.posts("/teach fruit apple")
    await asyncio.sleep(0.3)
    await telegram.server.start()
    assert "Learned" in (await teaching.settled()).text
    assert await either.examples() == [APPLE]


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize("kind", ["drop", 429, 502])
async def test_polling_goes_on_after_a_fault(bot, telegram, owner, kind, applied):
    fault = telegram.fail("getUpdates", kind, applied=applied)
    await owner.says("/teach fruit apple")
    await owner.says("/teach fruit pear")
    assert fault.hits == 1
    assert len(said(owner, "Learned")) == len(await bot.examples()) == 2


async def test_polling_goes_on_after_a_time_out(bot, telegram, owner, monkeypatch):
    monkeypatch.setattr(polling, "_POLL_SECONDS", 1)
    fault = telegram.fail("getUpdates", "hang")
    assert "Learned" in (await owner.says("/teach fruit apple")).text
    assert fault.hits == 1


async def test_polling_follows_ids_that_start_again_lower(bot, telegram, owner):
    await owner.says("/teach fruit apple")
    telegram.updates.next_id = 17
    assert "Learned" in (await owner.says("/teach fruit pear")).text


@pytest.mark.parametrize("trouble", ["locked", "full"])
async def test_nothing_is_confirmed_or_claimed_until_it_is_stored(
    either, telegram, owner, database_url, trouble
):
    text = " ".join(f"word{number}" for number in range(400))
    async with locked(database_url) if trouble == "locked" else full(either.service.database):
        owner.posts(f"/teach long {text}")
        await telegram.until(lambda: said(owner, "Nothing is stored yet"))
        assert telegram.updates.unconfirmed == 1
        assert not said(owner, "Learned")
        assert (await either.service.classify(text)).scores == {}
    await telegram.settle()
    assert len(said(owner, "Learned")) == len(said(owner, "Nothing is stored yet")) == 1
    assert await either.examples() == [("long", text)]


async def test_other_chats_are_answered_while_one_waits(bot, telegram, stranger, database_url):
    await bot.owner.says("/teach fruit apple")
    async with locked(database_url):
        bot.owner.posts("/teach fruit pear")
        stranger.posts("apple")
        await telegram.until(lambda: said(stranger, "fruit"))
    await telegram.settle()
    assert len(stranger.inbox) == 1


async def test_commit_whose_answer_is_lost_takes_effect_once(either, owner, monkeypatch):
    await owner.says("/teach fruit apple")
    await either.plugin.session._calls.flush()
    commit = AsyncConnection.commit

    async def commit_unheard(connection):
        monkeypatch.setattr(AsyncConnection, "commit", commit)
        await commit(connection)
        raise ConnectionResetError

    monkeypatch.setattr(AsyncConnection, "commit", commit_unheard)
    undoing = await owner.says("/undo")
    assert await either.examples() == []
    assert len(undoing.replies) == 2
    assert "fruit" in undoing.text


@pytest.mark.parametrize("restarts", [False, True])
async def test_repeated_update_takes_effect_once(either, owner, restarts):
    await owner.says("/teach fruit apple")
    await owner.says("/teach fruit pear")
    undoing = await owner.says("/undo")
    if restarts:
        await either.restart()
    assert (await undoing.repeated()).sent == []
    assert await either.examples() == [APPLE]


async def test_refused_undo_stays_refused_when_it_is_repeated(bot, owner):
    refused = await owner.says("/undo")
    await owner.says("/teach fruit apple")
    await bot.restart()
    await refused.repeated()
    assert await bot.examples() == [APPLE]


@pytest.mark.parametrize("message", ["nonsense", {"message_id": 1}, {"chat": {"id": "x"}}])
async def test_unparsable_update_is_logged_and_skipped(either, telegram, owner, message):
    errors = either.expect_errors()
    update = telegram.updates.push({"message": message}, malformed=True)
    assert "Learned" in (await owner.says("/teach fruit apple")).text
    assert [f"Skipped update {update['update_id']}" in error for error in errors] == [True]


async def test_update_that_crashes_its_handler_is_skipped(either, owner, monkeypatch):
    errors = either.expect_errors()
    with monkeypatch.context() as broken:
        broken.setattr(Router, "route", None)
        assert "not done" in (await owner.says("/teach fruit pear")).text
    await owner.says("/teach fruit apple")
    assert await either.examples() == [APPLE]
    assert len(errors) == 1


async def test_call_that_a_stop_cut_short_is_made_after_the_restart(either, telegram, owner):
    fault = telegram.fail("sendMessage", "hang")
    owner.posts("/teach fruit apple")
    await telegram.until(lambda: fault.hits and not telegram.updates.unconfirmed)
    await either.plugin.stop(grace_seconds=0)
    await either.restart()
    await telegram.settle()
    assert len(said(owner, "Learned")) == 1
