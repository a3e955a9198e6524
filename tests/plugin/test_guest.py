import asyncio
import sqlite3
from dataclasses import replace

import pytest
from telegram.ext import MessageHandler, filters

from fenlei import Action, Fenlei, Settings
from fenlei_storage import engine
from tests.fake_telegram import Group, Person, members

ADVERTISEMENT = "Earn five thousand a day from home, write to me now"


def answer_with(host, words, accepts=filters.TEXT, group=0):
    async def answer(update, context):
        await update.message.reply_text(words)

    host.application.add_handler(MessageHandler(accepts, answer), group)


async def moderated_group(host):
    await host.start()
    group = await host.new_group()
    await group.admin.says(f"/teach spam {ADVERTISEMENT}")
    await group.admin.says("/rule spam delete")
    return group


async def test_handlers_in_the_plugins_own_group_still_get_their_updates(host):
    host.mount(group=0)
    answer_with(host, "the host")
    await host.start()
    said = await host.owner.says("/teach fruit apple")
    assert {reply.text.split(".")[0] for reply in said.replies} == {"the host", "Learned"}


async def test_start_and_help_stay_the_hosts(host):
    host.mount()
    await host.start()
    for command in ("/start", "/help", "/something"):
        assert not (await host.owner.says(command)).replies
    assert not host.telegram.called("setMyCommands")


async def test_a_new_teacher_is_not_sent_to_the_hosts_help(host, telegram):
    host.mount()
    await host.start()
    link = (await host.owner.presses(await host.owner.says("/teachers"), "Invite")).text
    welcome = await Person(telegram, "Teacher").says(f"/start {link.rpartition('=')[2]}")
    assert "teach" in welcome.text
    assert "/help" not in welcome.text


async def test_renamed_commands_are_named_so_in_answers(host):
    host.mount(prefix="fl_", names={"teach": "learn"})
    await host.start()
    assert not (await host.owner.says("/teach fruit apple")).replies
    assert "/learn category text" in (await host.owner.says("/learn")).text
    await host.owner.says("/learn fruits apple")
    assert "/fl_undo" in (await host.owner.says("/learn fruit pear")).text
    assert "Undone" in (await host.owner.says("/fl_undo")).text


async def test_a_rule_takes_a_command_by_its_new_name(host):
    host.mount(prefix="fl_")
    await host.start()
    group = await host.new_group()
    assert "Rule set" in (await group.creator.says("/fl_rule /fl_flood mute 10m")).text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"names": {"tech": "learn"}}, "no command called tech"),
        ({"prefix": "Fl-"}, "cannot be a command"),
        ({"names": {"teach": "label"}}, "same name"),
        ({"features": ["moderate"]}, "not a valid Feature"),
    ],
)
def test_bad_options_are_refused_at_once(options, cause):
    with pytest.raises(ValueError, match=cause):
        Fenlei(Settings(), **options)


async def test_features_that_are_off_do_nothing(host):
    host.mount(features={"teaching"})
    await host.start()
    group = await host.new_group()
    await group.admin.says(f"/teach spam {ADVERTISEMENT}")
    assert await group.examples() == [("spam", ADVERTISEMENT)]
    assert not group.welcome.replies
    assert not (await group.member.says(ADVERTISEMENT)).sent
    assert not (await host.owner.says("some text")).replies
    assert not (await host.owner.says("/label some text")).replies


@pytest.mark.parametrize("group", [-100, 0])
async def test_a_filter_routes_on_labels_from_any_handler_group(host, group):
    fenlei = host.mount(features=())
    answer_with(host, "to the refunds desk", fenlei.labelled("#Refund", confidence=0.8), group)
    await host.start()
    async with fenlei:
        await fenlei.service.teach("refund", "I want my money back")
        await fenlei.service.teach("delivery", "where is my parcel")
        assert (await host.owner.says("I want my money back")).text == "to the refunds desk"
        assert not (await host.owner.says("where is my parcel")).replies


def hosts_own_group(telegram):
    group = Group(telegram)
    group.chat.members[telegram.me["id"]] = members.ordinary(telegram.me)
    return group


async def test_it_says_nothing_in_a_group_that_the_host_was_in_already(host, telegram):
    host.mount()
    await host.start()
    said = await hosts_own_group(telegram).member.says("good morning")
    assert not said.replies
    assert "Approve" in host.owner.inbox[-1].buttons[0]


async def test_a_filter_uses_the_shared_layer_in_a_group_that_was_taught_nothing(host, telegram):
    fenlei = host.mount(features=())
    answer_with(host, "to the refunds desk", fenlei.labelled("refund"))
    await host.start()
    async with fenlei:
        await fenlei.service.teach("refund", "I want my money back")
        said = await hosts_own_group(telegram).member.says("I want my money back")
        assert said.text == "to the refunds desk"


async def test_the_hook_can_veto_a_decision(host):
    async def veto(post, verdict, decision):
        return None if verdict.label == "spam" and post.text == ADVERTISEMENT else decision

    host.mount(on_decision=veto)
    said = await (await moderated_group(host)).member.says(ADVERTISEMENT)
    assert not said.deleted
    assert not said.sent


async def test_the_hook_can_replace_a_decision(host):
    async def soften(post, verdict, decision):
        return replace(decision, action=Action.TAG)

    host.mount(on_decision=soften)
    said = await (await moderated_group(host)).member.says(ADVERTISEMENT)
    assert not said.deleted
    assert said.text == "#spam"


async def test_a_failing_hook_removes_nothing(host, caplog):
    async def broken(post, verdict, decision):
        raise RuntimeError

    host.mount(on_decision=broken)
    assert not (await (await moderated_group(host)).member.says(ADVERTISEMENT)).deleted
    assert "hook failed" in caplog.text


async def test_a_guest_that_cannot_store_says_so_and_lets_the_host_go_on(
    host, monkeypatch, tmp_path
):
    monkeypatch.setattr(engine, "LOCK_WAIT_SECONDS", 0.05)
    host.settings["database_url"] = f"sqlite:///{tmp_path / 'locked.db'}"
    host.mount(patience_seconds=0)
    await host.start()
    await host.owner.says("/teach fruit apple")
    other = sqlite3.connect(tmp_path / "locked.db", isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    assert "Nothing was stored" in (await host.owner.says("/teach fruit pear")).text
    other.close()
    assert await host.examples() == [("fruit", "apple")]


async def test_it_stops_when_a_host_that_is_run_by_hand_does(host):
    fenlei = host.mount()
    await host.start()
    await host.owner.says("/teach fruit apple")
    await host.stop()
    async with asyncio.timeout(10):
        while fenlei.session:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    assert await host.examples() == [("fruit", "apple")]
