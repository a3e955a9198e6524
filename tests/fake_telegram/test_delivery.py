import asyncio
import signal
import sys

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from telegram.error import BadRequest, Conflict, NetworkError, RetryAfter

from tests.fake_telegram import BotProcess, Group, Person

POLLER = """
import os, urllib.request as http
print("started", flush=True)
http.urlopen("{FENLEI_API_URL}/bot{FENLEI_TOKEN}/getUpdates?timeout=50".format_map(os.environ))
"""


@pytest.fixture
def person(telegram):
    return Person(telegram, "Member", started=True)


def texts(updates):
    return [update.message.text for update in updates]


async def test_updates_stay_until_a_later_offset_confirms_them(api, person):
    first = person.posts("one")
    person.posts("two")
    assert texts(await api.get_updates(limit=1)) == ["one"]
    assert texts(await api.get_updates()) == ["one", "two"]
    assert texts(await api.get_updates(first.update["update_id"] + 1)) == ["two"]
    assert texts(await api.get_updates()) == ["two"]


async def test_ids_can_start_again_below_the_offset(telegram, api, person):
    offset = person.posts("one").update["update_id"] + 1
    await api.get_updates(offset)
    telegram.updates.next_id = 5
    person.posts("two")
    assert texts(await api.get_updates(offset)) == ["two"]


async def test_allowed_updates_are_remembered(api, person):
    await api.get_updates(allowed_updates=["callback_query"])
    await api.get_updates()
    assert person.posts("unseen").update is None


async def test_a_second_poller_displaces_the_first(telegram, api):
    first = asyncio.create_task(api.get_updates(timeout=50))
    await telegram.listening()
    async with aiohttp.ClientSession() as second:
        await second.post(f"{telegram.url}/bot{telegram.token}/getUpdates", json={"limit": 1})
    with pytest.raises(Conflict, match="other getUpdates"):
        await first


async def test_a_webhook_gets_its_secret_and_the_update_again_after_an_error(api, person):
    secrets = []

    async def receive(request):
        secrets.append(request.headers["X-Telegram-Bot-Api-Secret-Token"])
        return web.Response(status=500 if len(secrets) == 1 else 200)

    async with RawTestServer(receive) as server:
        await api.set_webhook(str(server.make_url("/")), secret_token="123")
        await person.says("hello")
    assert secrets == ["123", "123"]
    assert "500" in (await api.get_webhook_info()).last_error_message
    with pytest.raises(Conflict, match="webhook is active"):
        await api.get_updates()
    await api.delete_webhook()
    assert await api.get_updates() == ()


async def test_a_webhook_without_a_loopback_host_is_refused(api):
    with pytest.raises(BadRequest, match=r"(?i)bad webhook"):
        await api.set_webhook("/no-host")


@pytest.mark.parametrize(
    ("kind", "error"), [(429, RetryAfter), (502, NetworkError), ("drop", NetworkError)]
)
async def test_a_fault_strikes_so_many_times_in_its_chat(telegram, api, person, kind, error):
    telegram.fail("sendMessage", kind, times=2, chat_id=person.id)
    await api.send_message(Person(telegram, "Other", started=True).id, "spared")
    for _ in range(2):
        with pytest.raises(error):
            await api.send_message(person.id, "lost")
    await api.send_message(person.id, "arrived")
    assert [message.text for message in person.inbox] == ["arrived"]


@pytest.mark.parametrize("applied", [False, True])
async def test_a_call_hangs_until_released(telegram, api, person, applied):
    fault = telegram.fail("sendMessage", "hang", applied=applied)
    sending = asyncio.create_task(api.send_message(person.id, "late"))
    await telegram.until(lambda: fault.hits)
    assert len(person.inbox) == applied
    fault.release()
    assert (await sending).text == "late"


async def test_the_server_comes_back_on_its_port(telegram, api):
    poll = asyncio.create_task(api.get_updates(timeout=50))
    await telegram.listening()
    await telegram.server.stop()
    with pytest.raises(NetworkError):
        await poll
    await telegram.server.start()
    assert await api.get_updates() == ()


async def test_a_group_takes_twenty_messages_a_minute(telegram, api, room):
    telegram.send_limits, start = True, telegram.now
    for second in range(20):
        telegram.clock = lambda second=second: start + second
        await api.send_message(room.id, "notice")
    with pytest.raises(RetryAfter, match="41"):
        await api.send_message(room.id, "notice")
    await api.send_message(room.admin.id, "another chat")


async def test_privacy_mode_hides_talk_from_a_bot_that_is_no_admin(telegram, api, application):
    telegram.privacy_mode, group = True, Group(telegram)
    await group.add_bot(rights=None)
    seen = [bool(group.member.posts(text).update) for text in ("hi", "/help", "/help@other_bot")]
    assert seen == [False, True, False]
    assert not (await api.get_me()).can_read_all_group_messages


async def test_waiting_for_a_bot_that_is_not_there_fails_clearly(telegram, person):
    telegram.patience_seconds = 0
    with pytest.raises(AssertionError, match="did not confirm"):
        await person.says("anyone?")


async def test_a_process_is_pointed_at_the_fake_and_can_be_signalled(telegram):
    async with BotProcess(telegram, [sys.executable, "-c", POLLER]) as process:
        assert await process.kill() == -signal.SIGKILL
        await process.start()
        assert await process.terminate() == -signal.SIGTERM
    assert process.output.split() == ["started", "started"]


async def test_a_process_that_dies_at_start_shows_its_output(telegram):
    with pytest.raises(AssertionError, match="no luck"):
        await BotProcess(telegram, [sys.executable, "-c", "exit('no luck')"]).start()
