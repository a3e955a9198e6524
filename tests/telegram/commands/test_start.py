"""Starting, help and menus, and the language that they are in."""

import re

from tests.fake_telegram import Person
from tests.telegram.commands.samples import teach


def commands_in(reply):
    return set(re.findall(r"^/(\w+) · ", reply.text, re.MULTILINE))


async def test_start_shows_a_teacher_how_to_teach_and_a_stranger_how_to_ask(owner, stranger):
    assert "/teach fruit apple" in (await owner.says("/start")).text
    greeting = (await stranger.says("/start")).text
    assert "Send me any text" in greeting
    assert "/teach" not in greeting


async def test_help_and_menu_list_what_each_audience_can_use(owner, stranger, group, telegram):
    audiences = [
        (stranger, telegram.menu("all_private_chats"), "label why", "teach report groups"),
        (group.member, telegram.menu("all_group_chats"), "label report", "teach rule language"),
        (group.admin, telegram.menu("all_chat_administrators"), "teach rule spam", "groups start"),
        (owner, telegram.menu("chat", chat_id=owner.id), "teach groups words", "rule spam"),
    ]
    for person, menu, usable, unusable in audiences:
        assert commands_in(await person.says("/help")) == menu.keys()
        assert menu.keys() >= set(usable.split())
        assert menu.keys().isdisjoint(unusable.split())


async def test_menus_are_in_both_languages(bot, telegram):
    await telegram.settle()
    english, chinese = (telegram.menu("all_chat_administrators", code) for code in ("", "zh"))
    assert english.keys() == chinese.keys()
    assert (english["forget"], chinese["forget"]) == ("Forget an example", "忘掉一个样本")


async def test_private_chat_follows_the_users_telegram_language(bot, telegram):
    greetings = {"zh-hans": "你好", "zh-hant": "你好", "en": "Hello", "de": "Hello"}
    for code, greeting in greetings.items():
        reply = await Person(telegram, "Visitor", language=code).says("/start")
        assert reply.text.startswith(greeting)


async def test_chosen_language_covers_answers_buttons_and_menu_and_lasts(bot, owner, telegram):
    await teach(owner)
    assert "中文" in (await owner.presses(await owner.says("/language"), "简体中文")).text
    await bot.restart()
    assert "为什么？" in (await owner.says("red apple")).buttons
    assert telegram.menu("chat", chat_id=owner.id)["forget"] == "忘掉一个样本"


async def test_automatic_goes_back_to_telegrams_language_at_once(bot, telegram):
    visitor = Person(telegram, "Visitor", language="zh-hans")
    assert "English" in (await visitor.says("/language English")).text
    assert "跟随" in (await visitor.says("/language auto")).text
    assert (await visitor.says("/start")).text.startswith("你好")


async def test_admins_choose_the_groups_language_and_keep_their_own(group):
    assert "admins" in (await group.member.says("/language zh")).text
    picker = await group.admin.says("/language klingon")
    assert "admins" in (await group.member.presses(picker, "简体中文")).answer
    await group.admin.presses(picker, "简体中文")
    assert "学会了" in (await group.admin.says("/teach fruit apple")).text
    assert "1 example" in (await group.admin.says("/examples")).elsewhere[0].text
