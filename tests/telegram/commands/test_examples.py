"""Browsing examples, their keywords and their statistics."""

import re

import pytest

from tests.telegram.commands.samples import import_file, numbered, teach


def listed(reply):
    return re.findall(r"^\d+\. (.*)", reply.text, re.MULTILINE)


async def test_examples_are_found_by_category_by_words_or_by_both(owner):
    await teach(owner, {"fruit": ["apple", "pear"], "city": ["Big Apple"]})
    searches = {
        "": ["city: Big Apple", "fruit: pear", "fruit: apple"],
        "Fruit": ["fruit: pear", "fruit: apple"],
        "APPLE": ["city: Big Apple", "fruit: apple"],
        "big apple": ["city: Big Apple"],
        "fruit apple": ["fruit: apple"],
    }
    for search, expected in searches.items():
        assert listed(await owner.says(f"/examples {search}")) == expected
    assert (await owner.says("/examples /nowhere")).text == "No example matches that."


async def test_pages_show_every_example_once(owner):
    await import_file(owner, "items.txt", numbered(20))
    page = await owner.says("/examples")
    seen = listed(page)
    while "Next ›" in page.buttons:
        seen += listed(await owner.presses(page, "Next"))
    assert sorted(seen) == sorted(f"items: {text}" for text in numbered(20).splitlines())
    assert listed(await owner.presses(page, "Previous")) == seen[8:16]


async def test_buttons_move_and_forget_an_example(bot, owner):
    await teach(owner, {"fruit": ["apple", "orange"], "colour": ["blue"]})
    page = await owner.says("/examples fruit")
    example = await owner.presses(page, "1")
    await owner.presses(example, "Move")
    assert (await owner.presses(example, "colour")).text == "Moved from fruit to colour."
    await owner.presses(await owner.presses(page, "2"), "Forget")
    assert set(await bot.examples()) == {("colour", "orange"), ("colour", "blue")}
    assert "no longer there" in (await owner.presses(page, "2")).answer


async def test_long_examples_are_cut_to_fit_a_message(owner):
    await teach(owner, {"long": [f"{number} {'😀' * 2000}" for number in range(8)]})
    page = await owner.says("/examples")
    assert len(page.replies) == 1
    assert (await owner.presses(page, "1")).text.endswith("…")


@pytest.mark.parametrize("command", ["/examples", "/keywords fruit", "/stats", "/export"])
async def test_stored_text_and_statistics_go_privately_and_name_the_group(group, command):
    await teach(group.admin, {"fruit": ["apple"], "city": ["London"]})
    asked = await group.admin.says(command)
    assert asked.replies == []
    assert asked.elsewhere == group.admin.inbox
    assert asked.elsewhere[0].text.startswith("👥 Group")


async def test_admin_whom_the_bot_cannot_write_to_is_told_to_start_it(group):
    await teach(group.admin, {"fruit": ["apple"]})
    for command in ("/examples", "/export", "/stats"):
        [reply] = (await group.creator.says(command)).sent
        assert "press Start" in reply.text


async def test_anonymous_admin_shows_who_they_are_to_get_a_private_answer(group):
    await teach(group.admin, {"fruit": ["apple"]})
    await group.anonymous.private.says("/start")
    question = await group.anonymous.says("/examples")
    assert "admins" in (await group.member.presses(question, "I am an admin")).answer
    await group.anonymous.presses(question, "I am an admin")
    assert listed(group.anonymous.inbox[-1]) == ["fruit: apple"]
    assert question.reply.deleted


async def test_former_admins_buttons_stop_working(group):
    await teach(group.admin, {"fruit": ["apple"]})
    [page] = (await group.admin.says("/examples")).elsewhere
    await group.demote(group.admin)
    press = await group.admin.presses(page, "1")
    assert "admins" in press.answer
    assert press.sent == []


async def test_group_sees_nothing_of_the_shared_layers_text(owner, group):
    await teach(owner)
    for command in ("/examples", "/export", "/stats"):
        [reply] = (await group.admin.says(command)).sent
        assert "no examples of its own" in reply.text


async def test_keywords_are_a_categorys_telling_words(owner):
    await teach(owner)
    words = (await owner.says("/keywords fruit")).reply.marked("code")[1].split(" · ")
    assert "apple" in words
    assert "london" not in words
    assert "/keywords category" in (await owner.says("/keywords")).text
    assert "no category tools" in (await owner.says("/keywords tools")).text


async def test_stats_give_sizes_hits_confusions_advice_and_a_picture(owner):
    await teach(owner, {"水果": ["red apple", "green apple"], "城市": ["big apple"]})
    words, picture = (await owner.says("/stats")).replies
    assert words.text.startswith("3 examples\n水果: 2\n城市: 1")
    assert re.search(r"Hit rate: \d+%. I guessed \d of the latest 3", words.text)
    assert "城市 taken for 水果: 1" in words.text
    assert re.search("help most here: .*城市", words.text)
    assert picture.file.data.startswith(b"\x89PNG")
